#pragma once

#include "vdb/file_buffer.hpp"
#include "vdb/stored_tree.hpp"

#include <voxflow/storage/store.hpp>

#include <openvdb/io/Compression.h>

/// A tree in a file is its topology, depth first, and then the values of its leaves in the same order. The root has
/// upper nodes of 32³ slots, those have lower nodes of 16³, and those have leaves of 8³ voxels, all with z fastest.
namespace voxflow::plugins::vdb {

constexpr int leaf_side = 8, lower_side = 128, upper_side = 4096;
using LeafMask = openvdb::util::NodeMask<3>;

/// A stream that OpenVDB's decoders can read a tree from.
template <class Value>
class TreeStream : public std::istream {
public:
    TreeStream(const TreePlace& place, const Value& background, std::uint64_t start)
        : std::istream(nullptr), buffer_(*place.file) {
        rdbuf(&buffer_);
        exceptions(badbit | failbit);
        openvdb::io::setVersion(*this, {}, place.file_version);
        openvdb::io::setDataCompression(*this, place.compression);
        openvdb::io::setGridBackgroundValuePtr(*this, &background);
        move_to(start);
    }

    std::uint64_t position() const { return buffer_.position(); }
    /// What lies beyond `limit` is not fetched ahead.
    void move_to(std::uint64_t start, std::uint64_t limit = UINT64_MAX) { buffer_.move_to(start, limit); }
    void skip(std::int64_t bytes) { buffer_.pubseekoff(bytes, cur); }

    template <class T>
    T plain() {
        std::conditional_t<std::is_same_v<T, bool>, std::uint8_t, T> value{};
        read(reinterpret_cast<char*>(&value), sizeof value);
        return T(value);
    }

private:
    FileBuffer buffer_;
};

/// Where each leaf of a tree is in its file, and the tiles between them.
template <class Value>
class TreeIndex {
public:
    using Sample = std::conditional_t<std::is_same_v<Value, bool>, std::uint8_t, Value>;

    struct Node {
        std::vector<Sample> tiles;
        /// For each slot, and then the total: the children before it, or in a lower node the bytes of their values.
        std::vector<std::uint32_t> starts;
        Box active;

        bool has_child(std::size_t slot) const { return starts[slot] != starts[slot + 1]; }
        auto fields() { return std::tie(tiles, starts, active); }
    };

    /// A child or a tile of the root.
    struct Top {
        Index3 origin;
        std::optional<std::size_t> node; ///< its lower nodes have the next numbers
        Value value = {};
    };

    /// Leaves of bits that are no mask's have their values apart from their active states.
    TreeIndex(TreePlace place, bool as_half, bool is_mask)
        : place_(std::move(place)), half_(as_half), bit_leaf_bytes_(is_mask ? 76 : 140) {
        list_nodes();
        nodes_.emplace(places_.size(), [this](std::size_t number) {
            return naming(*place_.file, [&] { return is_upper(number) ? read_node<5>(number) : read_node<4>(number); });
        });
        std::uint64_t next_leaf = place_.leaves;
        for (std::size_t number = 0; number < places_.size(); ++number) {
            places_[number].leaves = next_leaf;
            const auto made = node(number);
            if (!is_upper(number)) next_leaf += made->starts.back();
            active_ = active_ | made->active;
        }
        if (place_.end == 0) place_.end = next_leaf;
        if (next_leaf != place_.end) throw Error("the file is damaged: a grid does not end where it should");
    }
    TreeIndex(const TreeIndex&) = delete;
    TreeIndex& operator=(const TreeIndex&) = delete;

    const TreePlace& place() const { return place_; }
    const Value& background() const { return background_; }
    const Box& active() const { return active_; }
    /// In the order of x, y, z.
    const std::vector<Top>& tops() const { return tops_; }
    std::shared_ptr<const Node> node(std::size_t number) const { return (*nodes_)[number]; }
    std::uint64_t first_leaf(std::size_t lower) const { return places_[lower].leaves; }

    /// Reads the leaf at which the stream is.
    void decode(TreeStream<Value>& stream, std::span<Sample, LeafMask::SIZE> samples) const {
        LeafMask mask;
        mask.load(stream);
        if constexpr (std::is_same_v<Value, bool>) {
            stream.template plain<Index3>();
            if (bit_leaf_bytes_ > 76) mask.load(stream);
            for (openvdb::Index index = 0; index < LeafMask::SIZE; ++index) samples[index] = mask.isOn(index) ? 1 : 0;
        } else {
            skip_old_header(stream);
            openvdb::io::readCompressedValues(stream, samples.data(), LeafMask::SIZE, mask, half_);
        }
    }

private:
    struct Place {
        Index3 origin;
        int side;
        std::uint64_t topology, leaves = 0;
    };

    bool is_upper(std::size_t number) const { return places_[number].side == upper_side; }

    template <int Log2>
    static Box box_of_slot(const Place& node, openvdb::Index slot) {
        constexpr int last = (1 << Log2) - 1;
        const Index3 cell{int(slot >> 2 * Log2), int(slot >> Log2) & last, int(slot) & last};
        const int side = node.side >> Log2;
        return {node.origin + cell * side, node.origin + cell * side + Index3::all(side - 1)};
    }

    static Box active_in(const LeafMask& mask, Index3 origin) {
        Box box;
        for (openvdb::Index index = 0; index < LeafMask::SIZE; index += leaf_side)
            if (const auto bits = mask.getWord<std::uint8_t>(index / leaf_side); bits != 0) {
                const Index3 row = origin + Index3{int(index >> 6), int(index >> 3) & 7, 0};
                box = box |
                      Box{row + Index3{0, 0, std::countr_zero(bits)}, row + Index3{0, 0, 7 - std::countl_zero(bits)}};
            }
        return box;
    }

    /// Version 221 has no values for the slots of children, and has an origin and a count of buffers in each leaf.
    bool is_old() const { return place_.file_version < openvdb::OPENVDB_FILE_VERSION_NODE_MASK_COMPRESSION; }

    template <class Mask>
    openvdb::Index tile_count(const Mask& children) const {
        return is_old() ? children.countOff() : Mask::SIZE;
    }

    void skip_old_header(TreeStream<Value>& stream) const {
        if (is_old()) stream.skip(sizeof(Index3) + 1);
    }

    /// Stepping over values checks their stated lengths, which OpenVDB's decoder and Blosc would trust.
    template <class Mask>
    void skip_values(TreeStream<Value>& stream, const Mask& active, openvdb::Index count) const {
        using namespace openvdb::io;
        const int layout = is_old() ? int{NO_MASK_AND_ALL_VALS} : stream.template plain<std::uint8_t>();
        if (layout == NO_MASK_AND_ONE_INACTIVE_VAL || layout == MASK_AND_ONE_INACTIVE_VAL) stream.skip(sizeof(Value));
        if (layout == MASK_AND_TWO_INACTIVE_VALS) stream.skip(2 * sizeof(Value));
        if (layout >= MASK_AND_NO_INACTIVE_VALS && layout <= MASK_AND_TWO_INACTIVE_VALS) stream.skip(Mask::memUsage());
        if ((place_.compression & COMPRESS_ACTIVE_MASK) != 0 && layout != NO_MASK_AND_ALL_VALS)
            count = active.countOn();
        const bool half = half_ && RealToHalf<Value>::isReal;
        const auto bytes = std::int64_t(count * (half ? sizeof(typename RealToHalf<Value>::HalfT) : sizeof(Value)));
        if ((place_.compression & (COMPRESS_ZIP | COMPRESS_BLOSC)) == 0 || (half && count == 0))
            return stream.skip(bytes);

        const auto length = stream.template plain<std::int64_t>(); // negative if they are not compressed after all
        if (length == -bytes) return stream.skip(bytes);
        const std::uint64_t start = stream.position();
        using BloscHeader = std::array<std::uint32_t, 4>; // which ends with the length
        if (length <= 0 || length > 2 * bytes + 256 ||
            ((place_.compression & COMPRESS_BLOSC) != 0 &&
             (length < std::int64_t{sizeof(BloscHeader)} || stream.template plain<BloscHeader>().back() > length)))
            throw Error("the file is damaged: the values at byte {} have an impossible length", start);
        stream.skip(length - std::int64_t(stream.position() - start));
    }

    template <int Log2>
    void list_node(TreeStream<Value>& stream, const Place& own) {
        places_.push_back(own);
        openvdb::util::NodeMask<Log2> children, active;
        children.load(stream);
        active.load(stream);
        skip_values(stream, active, tile_count(children));
        if constexpr (Log2 == 4) stream.move_to(stream.position() + children.countOn() * LeafMask::memUsage());
        else
            for (auto child = children.beginOn(); child; ++child)
                list_node<4>(stream, {box_of_slot<5>(own, child.pos()).min, lower_side, stream.position()});
    }

    void list_nodes() {
        TreeStream<Value> stream(place_, background_, place_.topology + sizeof(std::int32_t));
        background_ = stream.template plain<Value>();
        const auto tiles = stream.template plain<std::uint32_t>(), children = stream.template plain<std::uint32_t>();
        const auto key = [](const Top& top) { return std::tuple(top.origin.x, top.origin.y, top.origin.z); };
        for (std::uint64_t index = 0; index < std::uint64_t{tiles} + children; ++index) {
            Top top{stream.template plain<Index3>(), std::nullopt};
            if (((top.origin.x | top.origin.y | top.origin.z) & (upper_side - 1)) != 0 ||
                (index > tiles && key(top) <= key(tops_.back())))
                throw Error("the file is damaged: a node at byte {} is out of place", stream.position());
            if (index < tiles) {
                top.value = stream.template plain<Value>();
                if (stream.template plain<bool>())
                    active_ = active_ | Box{top.origin, top.origin + Index3::all(upper_side - 1)};
            } else {
                top.node = places_.size();
                list_node<5>(stream, {top.origin, upper_side, stream.position()});
            }
            tops_.push_back(top);
        }
        std::ranges::sort(tops_, {}, key);
        if (place_.leaves == 0) place_.leaves = stream.position();
        if (stream.position() != place_.leaves || std::ranges::adjacent_find(tops_, {}, key) != tops_.end())
            throw Error("the file is damaged: a grid's nodes do not fit together");
    }

    template <int Log2>
    Node read_node(std::size_t number) const {
        using Mask = openvdb::util::NodeMask<Log2>;
        const Place& own = places_[number];
        TreeStream<Value> stream(place_, background_, own.topology);
        stream.move_to(own.topology, number + 1 < places_.size() ? places_[number + 1].topology : place_.leaves);
        Mask children, active;
        children.load(stream);
        active.load(stream);
        Node node{std::vector<Sample>(Mask::SIZE), std::vector<std::uint32_t>(Mask::SIZE + 1), {}};
        openvdb::io::readCompressedValues(stream, reinterpret_cast<Value*>(node.tiles.data()), tile_count(children),
                                          active, half_);
        if (is_old())
            for (openvdb::Index slot = Mask::SIZE, left = tile_count(children); slot-- > 0;)
                if (!children.isOn(slot)) node.tiles[slot] = node.tiles[--left];
        stream.move_to(own.leaves, own.leaves + children.countOn() * (LeafMask::SIZE + 32) * sizeof(double));
        for (openvdb::Index slot = 0; slot < Mask::SIZE; ++slot) {
            node.starts[slot + 1] = node.starts[slot];
            if (!children.isOn(slot)) {
                if (active.isOn(slot)) node.active = node.active | box_of_slot<Log2>(own, slot);
            } else if constexpr (Log2 == 5) {
                ++node.starts[slot + 1];
            } else {
                skip_leaf(stream, box_of_slot<Log2>(own, slot), node.active);
                node.starts[slot + 1] = std::uint32_t(stream.position() - own.leaves);
            }
        }
        return node;
    }

    void skip_leaf(TreeStream<Value>& stream, const Box& box, Box& active) const {
        LeafMask mask;
        mask.load(stream);
        if constexpr (std::is_same_v<Value, bool>) stream.skip(bit_leaf_bytes_ - LeafMask::memUsage());
        else skip_old_header(stream), skip_values(stream, mask, LeafMask::SIZE);
        if (!active.contains(box) && !active_.contains(box)) active = active | active_in(mask, box.min);
    }

    TreePlace place_;
    bool half_;
    int bit_leaf_bytes_;
    Value background_ = {};
    Box active_;
    std::vector<Top> tops_;
    std::vector<Place> places_;
    std::optional<Store<Node>> nodes_;
};

} // namespace voxflow::plugins::vdb

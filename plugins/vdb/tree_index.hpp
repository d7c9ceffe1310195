#pragma once

#include "vdb/file_errors.hpp"
#include "vdb/leaf_values.hpp"
#include "vdb/tree_stream.hpp"

#include <voxflow/storage/store.hpp>
#include <voxflow/vdb/tree_blocks.hpp>

#include <openvdb/io/Compression.h>

namespace voxflow::plugins::vdb {

/// Knows where each leaf of a tree is in its file, and the tiles between the leaves.
///
/// A file holds the topology of a tree, depth first, and then the values of its leaves in the same order. The index
/// numbers the upper and lower nodes in that order too, so the lower nodes of an upper node have the numbers after its
/// own. <voxflow/vdb/tree_blocks.hpp> describes the shape of the tree.
template <class Value>
class TreeIndex {
public:
    static constexpr bool is_half_grid = std::is_same_v<Value, openvdb::math::half>;
    using Sample =
        std::conditional_t<std::is_same_v<Value, bool>, std::uint8_t, std::conditional_t<is_half_grid, float, Value>>;

    /// Holds the slots of an upper or a lower node. A node with few children and no tiles takes three bits for each.
    struct Node {
        /// These have a bit for each slot.
        std::vector<Word> children, states;
        /// This counts the children before each word of `children`.
        std::vector<std::uint32_t> earlier_children;
        /// Each slot has a value here, which counts only if the slot has no child. It is empty if all are background.
        std::vector<Sample> tiles;
        /// A lower node counts here the bytes that the values of its leaves take before each leaf, and then in all.
        std::vector<std::uint32_t> starts;
        /// This box covers the node's active tiles and voxels. It may omit those that the tree's box holds already.
        Box active;

        bool has_child(std::size_t slot) const { return (children[slot / 64] >> slot % 64 & 1) != 0; }
        bool is_active(std::size_t slot) const { return (states[slot / 64] >> slot % 64 & 1) != 0; }
        std::size_t children_before(std::size_t slot) const {
            return earlier_children[slot / 64] + std::popcount(children[slot / 64] & ((Word{1} << slot % 64) - 1));
        }
        auto fields() { return std::tie(children, states, earlier_children, tiles, starts, active); }
    };

    /// The root refers to an upper node by its number.
    using Entry = RootEntry<Sample, std::size_t>;

    /// Goes through the tree once, and throws if it is damaged. `as_half` says that reals are stored in 16 bits.
    /// `is_mask` tells a MaskGrid from a BoolGrid.
    TreeIndex(TreePlace place, bool as_half, bool is_mask)
        : place_(std::move(place)), half_(as_half), is_mask_(is_mask) {
        list_nodes();
        nodes_.emplace(places_.size(), [this](std::size_t number) {
            return blaming_file(*place_.file, [&] {
                return is_upper(number) ? read_node<upper_log2>(number) : read_node<lower_log2>(number);
            });
        });
        std::uint64_t next_leaf = place_.leaves;
        for (std::size_t number = 0; number < places_.size(); ++number) {
            places_[number].leaves = next_leaf;
            const auto slots = node(number);
            if (!is_upper(number)) next_leaf += slots->starts.back();
            active_ = active_ | slots->active;
        }
        for (Entry& entry : root_entries_)
            if (entry.node) entry.occupied = occupied_in(*node(*entry.node), entry.origin);
        if (place_.end == 0) place_.end = next_leaf;
        if (next_leaf != place_.end) throw Error("the file is damaged: a grid does not end where it should");
    }
    /// Goes through the topology alone. Such an index tells only its `leaf_count`, and where the leaves begin.
    explicit TreeIndex(TreePlace place) : place_(std::move(place)) { list_nodes(); }
    TreeIndex(const TreeIndex&) = delete;
    TreeIndex& operator=(const TreeIndex&) = delete;

    const TreePlace& place() const { return place_; }
    const Value& background() const { return background_; }
    std::uint64_t leaf_count() const { return leaf_count_; }
    /// Returns the box of the active voxels.
    const Box& active() const { return active_; }
    /// Returns the root's entries, sorted by x, then y, then z.
    const std::vector<Entry>& root_entries() const { return root_entries_; }
    std::shared_ptr<const Node> node(std::size_t number) const { return (*nodes_)[number]; }
    /// Returns the byte at which the values of a lower node's leaves begin.
    std::uint64_t first_leaf(std::size_t lower) const { return places_[lower].leaves; }

    /// Reads the values of the leaf that begins at the stream's position.
    void decode(TreeStream<Value>& stream, std::span<Sample, LeafMask::SIZE> samples) const {
        LeafMask mask;
        mask.load(stream);
        if constexpr (std::is_same_v<Value, bool>) {
            stream.template read_plain<Index3>(); // This is the leaf's origin, which is known.
            if (!is_mask_) mask.load(stream);
            for (openvdb::Index index = 0; index < LeafMask::SIZE; ++index) samples[index] = mask.isOn(index) ? 1 : 0;
        } else {
            if constexpr (!is_half_grid)
                if (!is_old() && (place_.compression & openvdb::io::COMPRESS_ACTIVE_MASK) != 0) {
                    read_masked_leaf(stream, mask, background_, half_, samples.data());
                    return;
                }
            skip_old_header(stream);
            read_values(stream, samples.data(), LeafMask::SIZE, mask);
        }
    }

private:
    /// Says where a node is, in the lattice and in the file.
    struct NodePlace {
        Index3 origin;
        int side;
        /// The node's topology and the values of its leaves begin at these bytes.
        std::uint64_t topology, leaves = 0;
    };

    /// An upper node has 2^5 slots along each axis, and a lower node has 2^4.
    static constexpr int upper_log2 = 5, lower_log2 = 4;

    bool is_upper(std::size_t number) const { return places_[number].side == upper_side; }

    template <int Log2>
    static Box box_of_slot(const NodePlace& node, openvdb::Index slot) {
        constexpr int last = (1 << Log2) - 1;
        const Index3 cell{int(slot >> 2 * Log2), int(slot >> Log2) & last, int(slot) & last};
        const int side = node.side >> Log2;
        const Index3 first = node.origin + cell * side;
        return {first, first + Index3::all(side - 1)};
    }

    /// Returns the box of a leaf's active voxels. Each byte of the mask is one line of voxels along z.
    static Box active_in(const LeafMask& mask, Index3 origin) {
        Box box;
        for (openvdb::Index index = 0; index < LeafMask::SIZE; index += leaf_side)
            if (const auto bits = mask.getWord<std::uint8_t>(index / leaf_side); bits != 0) {
                const Index3 line = origin + Index3{int(index >> 6), int(index >> 3) & 7, 0};
                box = box |
                      Box{line + Index3{0, 0, std::countr_zero(bits)}, line + Index3{0, 0, 7 - std::countl_zero(bits)}};
            }
        return box;
    }

    /// Tells whether the file is of version 221. That version stores no values for the slots that have children, and it
    /// has a header in each leaf, with an origin and a count of buffers.
    bool is_old() const { return place_.file_version < openvdb::OPENVDB_FILE_VERSION_NODE_MASK_COMPRESSION; }

    /// Returns how many values the file has for the slots of a node.
    template <class Mask>
    openvdb::Index tile_count(const Mask& children) const {
        return is_old() ? children.countOff() : Mask::SIZE;
    }

    void skip_old_header(TreeStream<Value>& stream) const {
        if (is_old()) stream.skip(sizeof(Index3) + 1);
    }

    /// Reads the `count` values of a node or a leaf.
    template <class Mask>
    void read_values(TreeStream<Value>& stream, Sample* samples, openvdb::Index count, const Mask& active) const {
        if constexpr (is_half_grid) {
            std::vector<Value> values(count);
            openvdb::io::readCompressedValues(stream, values.data(), count, active, false);
            std::ranges::copy(values, samples);
        } else {
            openvdb::io::readCompressedValues(stream, reinterpret_cast<Value*>(samples), count, active, half_);
        }
    }

    /// Steps over the `count` values of a node or a leaf. It checks their stated lengths, which OpenVDB's decoder and
    /// Blosc would trust.
    ///
    /// The values begin with a byte that gives their layout. Depending on that, there follow up to two values that
    /// inactive voxels have, a mask that chooses between the two, and then either all values or only the active ones.
    template <class Mask>
    void skip_values(TreeStream<Value>& stream, const Mask& active, openvdb::Index count) const {
        using namespace openvdb::io;
        const int layout = is_old() ? int{NO_MASK_AND_ALL_VALS} : stream.template read_plain<std::uint8_t>();
        if (layout == NO_MASK_AND_ONE_INACTIVE_VAL || layout == MASK_AND_ONE_INACTIVE_VAL) stream.skip(sizeof(Value));
        if (layout == MASK_AND_TWO_INACTIVE_VALS) stream.skip(2 * sizeof(Value));
        if (layout >= MASK_AND_NO_INACTIVE_VALS && layout <= MASK_AND_TWO_INACTIVE_VALS) stream.skip(Mask::memUsage());
        if ((place_.compression & COMPRESS_ACTIVE_MASK) != 0 && layout != NO_MASK_AND_ALL_VALS)
            count = active.countOn();
        const bool half = half_ && RealToHalf<Value>::isReal;
        const auto bytes = std::int64_t(count * (half ? sizeof(typename RealToHalf<Value>::HalfT) : sizeof(Value)));
        if ((place_.compression & (COMPRESS_ZIP | COMPRESS_BLOSC)) == 0 || (half && count == 0)) stream.skip(bytes);
        else skip_compressed(stream, bytes);
    }

    /// Steps over values that take `bytes` when they are not compressed.
    void skip_compressed(TreeStream<Value>& stream, std::int64_t bytes) const {
        const auto length = stream.template read_plain<std::int64_t>();
        if (length == -bytes) { // A negative length says that the values were left uncompressed.
            stream.skip(bytes);
            return;
        }
        const std::uint64_t start = stream.position();
        const bool is_blosc = (place_.compression & openvdb::io::COMPRESS_BLOSC) != 0;
        if (length <= 0 || length > 2 * bytes + 256 || (is_blosc && !stream.skip_blosc(length)))
            throw Error("the file is damaged: the values at byte {} have an impossible length", start);
        if (!is_blosc) stream.skip(length);
    }

    /// Notes where a node and the nodes below it are, and moves the stream past their topology.
    template <int Log2>
    void list_node(TreeStream<Value>& stream, const NodePlace& own) {
        places_.push_back(own);
        openvdb::util::NodeMask<Log2> children, active;
        children.load(stream);
        active.load(stream);
        skip_values(stream, active, tile_count(children));
        if constexpr (Log2 == lower_log2) {
            // The topology of a leaf is just the mask of its active voxels.
            leaf_count_ += children.countOn();
            stream.move_to(stream.position() + children.countOn() * LeafMask::memUsage());
        } else {
            for (auto child = children.beginOn(); child; ++child)
                list_node<lower_log2>(stream, {box_of_slot<Log2>(own, child.pos()).min, lower_side, stream.position()});
        }
    }

    /// Reads the root, which has its tiles before its children, and notes where each node is.
    void list_nodes() {
        // The topology starts with a count of buffers, which is not needed.
        TreeStream<Value> stream(place_, background_, place_.topology + sizeof(std::int32_t));
        background_ = stream.template read_plain<Value>();
        const auto tiles = stream.template read_plain<std::uint32_t>(),
                   children = stream.template read_plain<std::uint32_t>();
        const auto key = [](const Entry& entry) { return std::tuple(entry.origin.x, entry.origin.y, entry.origin.z); };
        for (std::uint64_t index = 0; index < std::uint64_t{tiles} + children; ++index) {
            Entry entry{stream.template read_plain<Index3>()};
            if (((entry.origin.x | entry.origin.y | entry.origin.z) & (upper_side - 1)) != 0 ||
                (index > tiles && key(entry) <= key(root_entries_.back())))
                throw Error("the file is damaged: a node at byte {} is out of place", stream.position());
            if (index < tiles) {
                entry.tile = stream.template read_plain<Value>();
                entry.is_active = stream.template read_plain<bool>();
                if (entry.is_active) active_ = active_ | entry.voxels();
            } else {
                entry.node = places_.size();
                list_node<upper_log2>(stream, {entry.origin, upper_side, stream.position()});
            }
            root_entries_.push_back(entry);
        }
        std::ranges::sort(root_entries_, {}, key);
        if (place_.leaves == 0) place_.leaves = stream.position();
        if (stream.position() != place_.leaves ||
            std::ranges::adjacent_find(root_entries_, {}, key) != root_entries_.end())
            throw Error("the file is damaged: a grid's nodes do not fit together");
    }

    /// Reads the slots of a node. For a lower node it also steps over the values of each leaf, to find where they are.
    template <int Log2>
    Node read_node(std::size_t number) const {
        using Mask = openvdb::util::NodeMask<Log2>;
        const NodePlace& own = places_[number];
        TreeStream<Value> stream(place_, background_, own.topology);
        stream.move_to(own.topology, number + 1 < places_.size() ? places_[number + 1].topology : place_.leaves);
        Mask children, active;
        children.load(stream);
        active.load(stream);
        Node node;
        node.tiles.resize(Mask::SIZE);
        read_values(stream, node.tiles.data(), tile_count(children), active);
        if (is_old()) {
            // The values came without gaps for the children, so each is moved up to its slot, the last one first.
            openvdb::Index left = tile_count(children);
            for (openvdb::Index slot = Mask::SIZE; slot-- > 0;)
                if (!children.isOn(slot)) node.tiles[slot] = node.tiles[--left];
        }
        if (is_all_background(node.tiles, children)) node.tiles = std::vector<Sample>();
        std::uint32_t count = 0;
        for (openvdb::Index word = 0; word < Mask::WORD_COUNT; ++word) {
            node.earlier_children.push_back(count);
            count += std::popcount(node.children.emplace_back(children.template getWord<Word>(word)));
            node.states.push_back(active.template getWord<Word>(word));
        }
        for (auto slot = active.beginOn(); slot; ++slot)
            if (!children.isOn(slot.pos())) node.active = node.active | box_of_slot<Log2>(own, slot.pos());
        if constexpr (Log2 == lower_log2) {
            // The limit is a generous guess at where the values of this node's leaves end.
            stream.move_to(own.leaves,
                           own.leaves + count * (LeafMask::SIZE + 32) * std::max(sizeof(double), sizeof(Value)));
            node.starts.push_back(0);
            for (auto slot = children.beginOn(); slot; ++slot) {
                skip_leaf(stream, box_of_slot<Log2>(own, slot.pos()), node.active);
                node.starts.push_back(std::uint32_t(stream.position() - own.leaves));
            }
        }
        return node;
    }

    /// Compares bytes, since the background may be NaN.
    bool is_background(const Sample& value) const {
        using Bytes = std::array<char, sizeof(Sample)>;
        return std::bit_cast<Bytes>(value) == std::bit_cast<Bytes>(Sample(background_));
    }

    template <class Mask>
    bool is_all_background(const std::vector<Sample>& tiles, const Mask& children) const {
        for (openvdb::Index slot = 0; slot < Mask::SIZE; ++slot)
            if (!is_background(tiles[slot]) && !children.isOn(slot)) return false;
        return true;
    }

    Box occupied_in(const Node& upper, Index3 origin) const {
        return occupied_slots(origin, [&](unsigned slot) {
            return upper.has_child(slot) || upper.is_active(slot) ||
                   (!upper.tiles.empty() && !is_background(upper.tiles[slot]));
        });
    }

    /// Steps over the values of the leaf that has this box, and grows `active` to cover its active voxels.
    void skip_leaf(TreeStream<Value>& stream, const Box& box, Box& active) const {
        LeafMask mask;
        mask.load(stream);
        if constexpr (std::is_same_v<Value, bool>) {
            // The leaf's origin follows. A BoolGrid then has its values, while those of a MaskGrid are the mask itself.
            stream.skip(sizeof(Index3) + (is_mask_ ? 0 : LeafMask::memUsage()));
        } else {
            skip_old_header(stream);
            skip_values(stream, mask, LeafMask::SIZE);
        }
        if (!active.contains(box) && !active_.contains(box)) active = active | active_in(mask, box.min);
    }

    TreePlace place_;
    bool half_ = false;
    bool is_mask_ = false;
    std::uint64_t leaf_count_ = 0;
    Value background_ = {};
    Box active_;
    std::vector<Entry> root_entries_;
    std::vector<NodePlace> places_;
    std::optional<Store<Node>> nodes_;
};

} // namespace voxflow::plugins::vdb

#include "vdb/encoded_grid.hpp"

#include "vdb/stored_tree.hpp"

#include <voxflow/vdb/tree_blocks.hpp>
#include <voxflow/vdb/vdb.hpp>
#include <voxflow/volume/bricks.hpp>
#include <voxflow/volume/vectors.hpp>

#include <fcntl.h>

#include <sstream>

/// The tree is made one lower node (128³ voxels) at a time, and OpenVDB encodes each. The encoded nodes wait in a
/// scratch file, since a file has the topology of all nodes before the values of any.
namespace voxflow::plugins::vdb {
namespace {

constexpr Tiling lower_nodes{Index3::all(lower_side)}, upper_nodes{Index3::all(upper_side)};

/// Returns a scratch file whose errors name the output, as does a failure to make it.
File scratch_for(const std::string& output) {
    try {
        const File scratch = File::scratch();
        return {fcntl(scratch.descriptor(), F_DUPFD_CLOEXEC, 0), fmt::format("{}: {}", output, scratch.name())};
    } catch (const Error& error) {
        throw Error("{}: {}", output, error.what());
    }
}

/// Tells whether a box is to be one tile. It must be uniform, and either be background or fill whole lower nodes.
bool stays_whole(const Volume& volume, const Box& box) {
    std::vector<Volume> planes = components_of(volume);
    if (const auto& active = volume.description().active) planes.push_back(*active);
    const bool fills_nodes = lower_nodes.voxels_of(lower_nodes.cells_of(box)) == box;
    return std::ranges::all_of(planes, [&](const Volume& plane) {
        const auto value = plane.uniform(box);
        return value && (fills_nodes || detail::is_alike(*value, plane.background()) ||
                         (plane.type() == SampleType::float32 && float(*value) == float(plane.background())));
    });
}

/// Holds a volume as the tree of one type of grid. Its lower nodes and leaves are encoded at once, and its upper nodes
/// as it is written.
template <class Grid>
class EncodedTree {
public:
    /// `output` is the file's name, for errors.
    EncodedTree(const Volume& source, const Grid& header, const std::string& output)
        : background_(header.background()), half_(header.saveFloatAsHalf()), scratch_(scratch_for(output)) {
        const Volume volume = source.described({.active = source.description().active});
        const BrickPlan plan(volume.bounds(), lower_nodes.shape, std::bind_front(stays_whole, volume));
        in_order(
            plan.size(), [&](std::size_t index) { return encoded(volume, plan[index]); },
            [&](const EncodedBrick& brick) { add(brick); });
    }

    void write_topology(std::ostream& stream) const {
        openvdb::io::setGridBackgroundValuePtr(stream, &background_);
        put(stream, std::int32_t{1}); // Each leaf has one buffer.
        put(stream, half_ ? openvdb::io::truncateRealToHalf(background_) : background_);
        put(stream, std::uint32_t(root_tiles_.size()));
        put(stream, std::uint32_t(nodes_.size()));
        for (const auto& [origin, tile] : root_tiles_) {
            put(stream, origin);
            put(stream, tile.value);
            put(stream, tile.active);
        }
        for (const auto& [origin, slots] : nodes_) {
            typename Upper::NodeMaskType children, active;
            const auto values = std::make_unique<std::array<Value, Upper::NUM_VALUES>>();
            values->fill(background_);
            for (const auto& [number, slot] : slots) {
                children.set(number, slot.is_child());
                active.set(number, slot.active);
                (*values)[number] = slot.value;
            }
            put(stream, origin);
            children.save(stream);
            active.save(stream);
            openvdb::io::writeCompressedValues(stream, values->data(), Upper::NUM_VALUES, active, children, half_);
            for (const auto& [number, slot] : slots) copy_from_scratch(slot.start, slot.topology_bytes, stream);
        }
    }

    void write_leaves(std::ostream& stream) const {
        for (const auto& [origin, slots] : nodes_)
            for (const auto& [number, slot] : slots)
                copy_from_scratch(slot.start + slot.topology_bytes, slot.leaf_bytes, stream);
    }

    openvdb::CoordBBox active_box;
    std::int64_t active_voxels = 0;

private:
    using Value = typename Grid::ValueType;
    using Upper = typename Grid::TreeType::RootNodeType::ChildNodeType;
    using Lower = typename Upper::ChildNodeType;

    /// A slot of an upper node holds a tile, or a lower node whose topology and leaves are in the scratch file.
    struct Slot {
        Value value = {};
        bool active = false;
        std::uint64_t start = 0;
        std::uint32_t topology_bytes = 0, leaf_bytes = 0;

        bool is_child() const { return topology_bytes > 0; }
    };

    /// Says what the slots that a brick covers are to hold.
    struct EncodedBrick {
        Box box;
        Slot slot = {};
        openvdb::CoordBBox active_box = {};
        std::int64_t active_voxels = 0;
    };

    /// Encodes a brick, which is a tile or lies within one lower node. Several threads call this at once.
    EncodedBrick encoded(const Volume& volume, const Brick& brick) {
        // One voxel of a tile is enough to tell its value and whether it is active.
        const auto grid = volume.grid<Grid>(brick.tile ? Box{brick.box.min, brick.box.min} : brick.box);
        // A tree frees its nodes in a parallel loop, which TBB skips once a write has failed. This guard frees them
        // first, without such a loop.
        const std::unique_ptr<Grid, void (*)(Grid*)> emptier(grid.get(), [](Grid* own) { own->tree().root().clear(); });
        EncodedBrick result{brick.box};
        const openvdb::Coord first = coord_of(brick.box.min);
        const auto* node = brick.tile ? nullptr : grid->tree().root().template probeConstNode<Lower>(first);
        if (node == nullptr) {
            result.slot.active = grid->tree().probeValue(first, result.slot.value);
            if (result.slot.active) {
                result.active_box = {first, coord_of(brick.box.max)};
                result.active_voxels = brick.box.count();
            }
            return result;
        }
        node->evalActiveBoundingBox(result.active_box);
        result.active_voxels = std::int64_t(node->onVoxelCount());
        std::ostringstream stream;
        openvdb::io::setDataCompression(stream, usual_compression);
        openvdb::io::setGridBackgroundValuePtr(stream, &background_);
        node->writeTopology(stream, half_);
        result.slot.topology_bytes = std::uint32_t(stream.view().size());
        node->writeBuffers(stream, half_);
        result.slot.leaf_bytes = std::uint32_t(stream.view().size()) - result.slot.topology_bytes;
        result.slot.start = scratch_end_.fetch_add(stream.view().size());
        scratch_.write_at(result.slot.start, stream.view());
        return result;
    }

    /// Enters a brick in the root or in the upper nodes that it overlaps, unless it is only background.
    void add(const EncodedBrick& brick) {
        using Bytes = std::array<char, sizeof(Value)>; // Bytes are compared, since the background may be NaN.
        const bool is_background = std::bit_cast<Bytes>(brick.slot.value) == std::bit_cast<Bytes>(background_);
        if (!brick.slot.is_child() && !brick.slot.active && is_background) return;
        if (!brick.active_box.empty()) active_box.expand(brick.active_box);
        active_voxels += brick.active_voxels;
        for_each_voxel(upper_nodes.cells_of(brick.box), [&](Index3 upper) {
            const Box voxels = upper_nodes.voxels_of(upper);
            if (brick.box.contains(voxels)) {
                root_tiles_[coord_of(voxels.min)] = brick.slot;
                return;
            }
            check_cancelled();
            auto& slots = nodes_[coord_of(voxels.min)];
            for_each_voxel(lower_nodes.cells_of(voxels & brick.box), [&](Index3 lower) {
                slots[Upper::coordToOffset(coord_of(lower_nodes.voxels_of(lower).min))] = brick.slot;
            });
        });
    }

    void copy_from_scratch(std::uint64_t start, std::size_t size, std::ostream& stream) const {
        if (size == 0) return;
        check_cancelled();
        std::string bytes(size, 0);
        scratch_.read_at(start, std::as_writable_bytes(std::span(bytes)));
        stream << bytes;
    }

    Value background_;
    bool half_;
    File scratch_;
    std::atomic<std::uint64_t> scratch_end_ = 0;
    std::map<openvdb::Coord, Slot> root_tiles_;
    /// Each upper node is listed by its origin, with those of its slots that are not background.
    std::map<openvdb::Coord, std::map<openvdb::Index, Slot>> nodes_;
};

} // namespace

OutputGrid encoded_grid(const Volume& volume, const std::string& output) {
    const openvdb::GridBase::Ptr header = empty_grid(volume);
    OutputGrid grid;
    header->apply<VolumeGrids>([&]<class Typed>(const Typed& typed) {
        const auto tree = std::make_shared<const EncodedTree<Typed>>(volume, typed, output);
        add_statistics(*header, tree->active_box, tree->active_voxels);
        grid = header_of(*header);
        grid.write_topology = [tree](std::ostream& stream) { tree->write_topology(stream); };
        grid.write_leaves = [tree](std::ostream& stream) { tree->write_leaves(stream); };
    });
    return grid;
}

} // namespace voxflow::plugins::vdb

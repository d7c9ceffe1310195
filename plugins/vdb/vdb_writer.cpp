#include "vdb/vdb_file.hpp"

#include "vdb/digesting_buffer.hpp"

#include <voxflow/runtime/context.hpp>
#include <voxflow/vdb/tree_blocks.hpp>
#include <voxflow/vdb/vdb.hpp>
#include <voxflow/volume/bricks.hpp>

#include <openvdb/io/Archive.h>
#include <openvdb/io/GridDescriptor.h>

#include <fcntl.h>

#include <sstream>

/// The tree is made one lower node (128³ voxels) at a time, and OpenVDB encodes each. The encoded nodes wait in a
/// scratch file, since a file has the topology of all nodes before the values of any.
namespace voxflow::plugins::vdb {
namespace {

constexpr Tiling lower_nodes{Index3::all(lower_side)}, upper_nodes{Index3::all(upper_side)};
constexpr std::uint32_t encoding = openvdb::io::COMPRESS_BLOSC | openvdb::io::COMPRESS_ACTIVE_MASK;

/// Writes a value as its bytes in memory.
void put(std::ostream& stream, const auto& value) { stream.write(reinterpret_cast<const char*>(&value), sizeof value); }

/// Returns a scratch file whose errors name the output, as does a failure to make it.
File scratch_for(const std::string& output) {
    try {
        const File scratch = File::scratch();
        return {fcntl(scratch.descriptor(), F_DUPFD_CLOEXEC, 0), fmt::format("{}: {}", output, scratch.name())};
    } catch (const Error& error) {
        throw Error("{}: {}", output, error.what());
    }
}

/// Holds a tree of any type whose lower nodes and leaves are encoded. Its upper nodes are encoded as it is written.
class EncodedTree {
public:
    virtual ~EncodedTree() = default;
    virtual void write_topology(std::ostream& stream) const = 0;
    virtual void write_leaves(std::ostream& stream) const = 0;

    openvdb::CoordBBox active_box;
    std::int64_t active_voxels = 0;
};

/// Encodes a volume as the tree of one type of grid.
template <class Grid>
class EncodedGrid final : public EncodedTree {
public:
    EncodedGrid(const Volume& source, const Grid& description, const std::string& name)
        : background_(description.background()), scratch_(scratch_for(name)) {
        RecipeOptions options = source.options();
        options.background = double(background_); // The source may be an sdf without a band, but the grid has one.
        const Volume volume = Volume::recipe(
            source.lattice(), source.kind(), source.type(), [source](const Box& box) { return source.read(box); },
            options);
        // A uniform box stays whole if it is background, or if it fills whole lower nodes.
        const BrickPlan plan(volume.bounds(), lower_nodes.shape, [&](const Box& box) {
            const auto value = volume.uniform(box);
            return value && (*value == options.background || lower_nodes.voxels_of(lower_nodes.cells_of(box)) == box);
        });
        in_order(
            plan.size(), [&](std::size_t index) { return encoded(volume, plan[index]); },
            [&](const EncodedBrick& brick) { add(brick); });
    }

    void write_topology(std::ostream& stream) const override {
        openvdb::io::setGridBackgroundValuePtr(stream, &background_);
        put(stream, std::int32_t{1}); // Each leaf has one buffer.
        put(stream, background_);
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
            openvdb::io::writeCompressedValues(stream, values->data(), Upper::NUM_VALUES, active, children, false);
            for (const auto& [number, slot] : slots) copy_from_scratch(slot.start, slot.topology_bytes, stream);
        }
    }

    void write_leaves(std::ostream& stream) const override {
        for (const auto& [origin, slots] : nodes_)
            for (const auto& [number, slot] : slots)
                copy_from_scratch(slot.start + slot.topology_bytes, slot.leaf_bytes, stream);
    }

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
        openvdb::io::setDataCompression(stream, encoding);
        openvdb::io::setGridBackgroundValuePtr(stream, &background_);
        node->writeTopology(stream);
        result.slot.topology_bytes = std::uint32_t(stream.view().size());
        node->writeBuffers(stream);
        result.slot.leaf_bytes = std::uint32_t(stream.view().size()) - result.slot.topology_bytes;
        result.slot.start = scratch_end_.fetch_add(stream.view().size());
        scratch_.write_at(result.slot.start, stream.view());
        return result;
    }

    /// Enters a brick in the root or in the upper nodes that it overlaps, unless it is only background.
    void add(const EncodedBrick& brick) {
        if (!brick.slot.is_child() && !brick.slot.active && brick.slot.value == background_) return;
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
    File scratch_;
    std::atomic<std::uint64_t> scratch_end_ = 0;
    std::map<openvdb::Coord, Slot> root_tiles_;
    /// Each upper node is listed by its origin, with those of its slots that are not background.
    std::map<openvdb::Coord, std::map<openvdb::Index, Slot>> nodes_;
};

/// Returns the name that a grid gets if the user gives none. Renderers look for "density" and "surface".
std::string usual_name(Kind kind) {
    return std::string(kind == Kind::scalar ? "density" : kind == Kind::sdf ? "surface" : name_of(kind));
}

/// Writes a file of one grid. It derives from OpenVDB's archive to reach the functions that write the headers.
class GridArchive : public openvdb::io::Archive {
public:
    void write_one(File& file, const openvdb::GridBase& description, const EncodedTree& tree) {
        DigestingBuffer buffer(file);
        std::ostream stream(&buffer);
        stream.exceptions(std::ios::badbit | std::ios::failbit);
        setCompression(encoding);
        const std::string header = header_before_uuid();
        stream << header << std::string(uuid_length, '0');
        openvdb::MetaMap().writeMeta(stream);
        put(stream, std::int32_t{1}); // The file has one grid.
        openvdb::io::GridDescriptor descriptor(description.getName(), description.type());
        descriptor.writeHeader(stream);
        // The positions of the grid's sections are not known yet, so they are written again at the end.
        const auto offsets = stream.tellp();
        descriptor.writeStreamPos(stream);
        descriptor.setGridPos(stream.tellp());
        setGridCompression(stream, description);
        description.writeMeta(stream);
        description.writeTransform(stream);
        tree.write_topology(stream);
        descriptor.setBlockPos(stream.tellp());
        tree.write_leaves(stream);
        descriptor.setEndPos(stream.tellp());
        // Readers tell files apart by their UUIDs, so it follows from all other bytes.
        file.write_at(header.size(), buffer.finish());
        std::ostringstream positions;
        descriptor.writeStreamPos(positions);
        file.write_at(std::uint64_t(offsets), positions.view());
    }

private:
    static constexpr std::size_t uuid_length = 36;

    /// Returns OpenVDB's header without the random UUID that it ends in.
    std::string header_before_uuid() const {
        std::ostringstream header;
        writeHeader(header, true);
        return header.str().substr(0, header.view().size() - uuid_length);
    }
};

} // namespace

void write_vdb(const Volume& volume, const std::filesystem::path& path, const VolumeWriteOptions& options,
               Context& context) {
    using namespace openvdb;
    const GridBase::Ptr grid = empty_grid(volume);
    std::unique_ptr<EncodedTree> tree;
    grid->apply<TypeList<FloatGrid, DoubleGrid, Int32Grid, Int64Grid, MaskGrid>>(
        [&]<class Typed>(const Typed& typed) { tree = std::make_unique<EncodedGrid<Typed>>(volume, typed, path); });
    grid->setName(options.grid.value_or(usual_name(volume.kind())));
    grid->insertMeta(GridBase::META_FILE_BBOX_MIN, Vec3IMetadata(tree->active_box.min().asVec3i()));
    grid->insertMeta(GridBase::META_FILE_BBOX_MAX, Vec3IMetadata(tree->active_box.max().asVec3i()));
    grid->insertMeta(GridBase::META_FILE_VOXEL_COUNT, Int64Metadata(tree->active_voxels));
    GridArchive().write_one(context.create(path), *grid, *tree);
}

} // namespace voxflow::plugins::vdb

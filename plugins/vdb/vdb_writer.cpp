#include "vdb/vdb_file.hpp"

#include <voxflow/runtime/context.hpp>
#include <voxflow/vdb/vdb.hpp>
#include <voxflow/volume/bricks.hpp>

#include <openvdb/io/Archive.h>
#include <openvdb/io/GridDescriptor.h>

#include <unistd.h>

#include <cstring>
#include <fstream>
#include <sstream>

/// The tree is made one lower node (128³ voxels) at a time, and OpenVDB encodes each. They wait in a scratch file,
/// since a file has the topology of all nodes before the values of any.
namespace voxflow::plugins::vdb {
namespace {

constexpr Tiling lowers{Index3::all(128)}, uppers{Index3::all(4096)};
constexpr std::uint32_t encoding = openvdb::io::COMPRESS_BLOSC | openvdb::io::COMPRESS_ACTIVE_MASK;

void put(std::ostream& stream, const auto& value) { stream.write(reinterpret_cast<const char*>(&value), sizeof value); }

/// A tree, encoded but for its upper nodes.
class EncodedTree {
public:
    virtual ~EncodedTree() = default;
    virtual void write_topology(std::ostream& stream) const = 0;
    virtual void write_leaves(std::ostream& stream) const = 0;

    openvdb::CoordBBox active_box;
    std::int64_t active_voxels = 0;
};

template <class Grid>
class EncodedGrid final : public EncodedTree {
public:
    EncodedGrid(const Volume& source, const Grid& description, const std::string& name)
        : background_(description.background()),
          scratch_(dup(File::scratch().descriptor()), name + ": its scratch file") {
        RecipeOptions options = source.options();
        options.background = double(background_); // which an sdf may have lacked
        const Volume volume = Volume::recipe(
            source.lattice(), source.kind(), source.type(), [source](const Box& box) { return source.read(box); },
            options);
        const BrickPlan plan(volume.bounds(), lowers.shape, [&](const Box& box) {
            const auto value = volume.uniform(box);
            return value && (*value == options.background || lowers.voxels_of(lowers.cells_of(box)) == box);
        });
        in_order(
            plan.size(), [&](std::size_t index) { return encoded(volume, plan[index]); },
            [&](const Part& part) { add(part); });
    }

    void write_topology(std::ostream& stream) const override {
        openvdb::io::setGridBackgroundValuePtr(stream, &background_);
        put(stream, std::int32_t{1}); // buffers in a leaf
        put(stream, background_);
        put(stream, std::uint32_t(root_tiles_.size()));
        put(stream, std::uint32_t(nodes_.size()));
        for (const auto& [origin, tile] : root_tiles_)
            put(stream, origin), put(stream, tile.value), put(stream, tile.active);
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
            for (const auto& [number, slot] : slots) copy(slot.start, slot.topology_bytes, stream);
        }
    }

    void write_leaves(std::ostream& stream) const override {
        for (const auto& [origin, slots] : nodes_)
            for (const auto& [number, slot] : slots) copy(slot.start + slot.topology_bytes, slot.leaf_bytes, stream);
    }

private:
    using Value = typename Grid::ValueType;
    using Upper = typename Grid::TreeType::RootNodeType::ChildNodeType;
    using Lower = typename Upper::ChildNodeType;

    /// A tile, or a lower node in the scratch file.
    struct Slot {
        Value value = {};
        bool active = false;
        std::uint64_t start = 0;
        std::uint32_t topology_bytes = 0, leaf_bytes = 0;

        bool is_child() const { return topology_bytes > 0; }
    };
    struct Part {
        Box box;
        Slot slot = {};
        openvdb::CoordBBox active_box = {};
        std::int64_t active_voxels = 0;
    };

    Part encoded(const Volume& volume, const Brick& brick) {
        const auto grid = volume.grid<Grid>(brick.tile ? Box{brick.box.min, brick.box.min} : brick.box);
        // A tree frees its nodes in a parallel loop, which TBB skips once a write has failed.
        const std::unique_ptr<Grid, void (*)(Grid*)> emptier(grid.get(), [](Grid* own) { own->tree().root().clear(); });
        Part part{brick.box};
        const openvdb::Coord first = coord_of(brick.box.min);
        const auto* node = brick.tile ? nullptr : grid->tree().root().template probeConstNode<Lower>(first);
        if (node == nullptr) {
            part.slot.active = grid->tree().probeValue(first, part.slot.value);
            if (part.slot.active)
                part.active_box = {first, coord_of(brick.box.max)}, part.active_voxels = brick.box.count();
            return part;
        }
        node->evalActiveBoundingBox(part.active_box);
        part.active_voxels = std::int64_t(node->onVoxelCount());
        std::ostringstream stream;
        openvdb::io::setDataCompression(stream, encoding);
        openvdb::io::setGridBackgroundValuePtr(stream, &background_);
        node->writeTopology(stream);
        part.slot.topology_bytes = std::uint32_t(stream.view().size());
        node->writeBuffers(stream);
        part.slot.leaf_bytes = std::uint32_t(stream.view().size()) - part.slot.topology_bytes;
        part.slot.start = scratch_end_.fetch_add(stream.view().size());
        scratch_.write_at(part.slot.start, stream.view());
        return part;
    }

    void add(const Part& part) {
        if (!part.slot.is_child() && !part.slot.active && part.slot.value == background_) return;
        if (!part.active_box.empty()) active_box.expand(part.active_box);
        active_voxels += part.active_voxels;
        for_each_voxel(uppers.cells_of(part.box), [&](Index3 upper) {
            const Box voxels = uppers.voxels_of(upper);
            if (part.box.contains(voxels)) return void(root_tiles_[coord_of(voxels.min)] = part.slot);
            check_cancelled();
            auto& slots = nodes_[coord_of(voxels.min)];
            for_each_voxel(lowers.cells_of(voxels & part.box), [&](Index3 lower) {
                slots[Upper::coordToOffset(coord_of(lowers.voxels_of(lower).min))] = part.slot;
            });
        });
    }

    void copy(std::uint64_t start, std::size_t size, std::ostream& stream) const {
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
    std::map<openvdb::Coord, std::map<openvdb::Index, Slot>> nodes_;
};

/// Renderers look for "density" and "surface".
std::string usual_name(Kind kind) {
    return std::string(kind == Kind::scalar ? "density" : kind == Kind::sdf ? "surface" : name_of(kind));
}

class GridArchive : public openvdb::io::Archive {
public:
    void write_one(std::ostream& stream, const openvdb::GridBase& description, const EncodedTree& tree) {
        setCompression(encoding);
        writeHeader(stream, true);
        openvdb::MetaMap().writeMeta(stream);
        put(stream, std::int32_t{1}); // grids
        openvdb::io::GridDescriptor descriptor(description.getName(), description.type());
        descriptor.writeHeader(stream);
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
        descriptor.writeStreamPos(stream.seekp(offsets));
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
    std::ofstream stream;
    stream.exceptions(std::ios::badbit | std::ios::failbit);
    try {
        stream.open(context.create(path).path(), std::ios::binary);
        GridArchive().write_one(stream, *grid, *tree);
        stream.close();
    } catch (const std::ios::failure&) {
        throw Error("{}: cannot be written: {}", path.string(), std::strerror(errno));
    }
}

} // namespace voxflow::plugins::vdb

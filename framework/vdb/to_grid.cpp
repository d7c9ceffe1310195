#include "vdb/metadata.hpp"

#include <voxflow/core/work.hpp>
#include <voxflow/vdb/vdb.hpp>
#include <voxflow/volume/bricks.hpp>
#include <voxflow/volume/masks.hpp>

namespace voxflow::vdb {
namespace {

/// The memory that a grid takes is checked each time that it has grown by this many bytes.
constexpr double bytes_between_checks = 0x1p25;

openvdb::math::Transform::Ptr transform_of(const Affine& map) {
    openvdb::Mat4d matrix = openvdb::Mat4d::identity();
    for (int row = 0; row < 4; ++row)
        for (int column = 0; column < 3; ++column)
            matrix(row, column) = (row < 3 ? map.axes[std::size_t(row)] : map.origin)[column];
    try {
        return openvdb::math::Transform::createLinearTransform(matrix);
    } catch (const openvdb::ArithmeticError&) {
        throw Error("OpenVDB cannot hold voxels as small as {} cubic units; give the spacing in a smaller unit",
                    map.voxel_volume());
    }
}

/// Returns the background of a volume's grid. A level set needs a band, which an sdf from a dense source lacks. Such an
/// sdf is given a band that is wider than all its values.
double background_of(const Volume& volume) {
    if (volume.kind() != Kind::sdf || volume.background() > 0) return volume.background();
    const ValueRange range = value_range(volume);
    return std::max({0.0, -range.min, range.max}) + length(volume.lattice().map.axes[0]);
}

void set_unit(openvdb::MetaMap& entries, LengthUnit unit) {
    entries.removeMeta(metadata::unit);
    if (unit != LengthUnit::none)
        entries.insertMeta(metadata::unit, openvdb::StringMetadata(std::string(name_of(unit))));
}

/// Returns a grid that shares the voxels of this one, and names another unit.
openvdb::GridBase::ConstPtr with_unit(const openvdb::GridBase& grid, LengthUnit unit) {
    const openvdb::MetaMap::Ptr entries = grid.deepCopyMeta();
    set_unit(*entries, unit);
    return grid.copyGridReplacingMetadata(*entries);
}

/// Makes grids of one type from a volume.
template <class Grid>
class GridBuilder {
public:
    explicit GridBuilder(const Volume& volume)
        : volume_(std::is_same_v<Value, bool> ? as_mask(volume).with_unit(volume.unit()) : volume),
          background_(Value(background_of(volume_))) {}

    /// Returns a grid without voxels, whose metadata gives the region as its bounds.
    std::shared_ptr<Grid> empty(const Box& region) const {
        openvdb::initialize();
        // The grid comes from the registry, because `Grid::create` would compile all virtual functions of each tree,
        // which takes a minute.
        auto grid = openvdb::gridPtrCast<Grid>(openvdb::GridBase::createGrid(Grid::gridType()));
        grid->tree().root().setBackground(background_, false);
        describe(region, *grid);
        return grid;
    }

    /// Returns a grid of the region's voxels. Bricks become leaves and tiles in parallel, and join the tree in order.
    std::shared_ptr<Grid> build(const Box& region) const {
        auto grid = empty(region);
        double bytes = 0;
        std::size_t bricks_done = 0;
        // The bricks are rounded up to whole leaves, so that no two of them share a leaf.
        const Index3 leaves_per_brick = leaf_tiling.cell_of(volume_.brick_shape() + Index3::all(side - 1));
        const BrickPlan plan = plan_bricks(volume_, region, leaves_per_brick * side);
        bool has_nan = false;
        in_order(
            plan.size(), [&](std::size_t index) { return nodes_of(read_brick({volume_}, plan[index]).front()); },
            [&](Nodes nodes) {
                has_nan = has_nan || nodes.has_nan;
                for (const auto& [box, value] : nodes.tiles) {
                    const bool is_one_leaf = box == leaf_tiling.voxels_of(leaf_tiling.cell_of(box.min));
                    if (is_one_leaf) grid->tree().addTile(1, coord_of(box.min), value, is_active(value));
                    else grid->tree().sparseFill({coord_of(box.min), coord_of(box.max)}, value, is_active(value));
                }
                const auto added =
                    double(nodes.leaves.empty() ? 0 : nodes.leaves.size() * nodes.leaves.front()->memUsage());
                if (std::floor((bytes + added) / bytes_between_checks) > std::floor(bytes / bytes_between_checks))
                    require_memory(bytes + added, fmt::format("the first {} of {} bricks, as an OpenVDB grid,",
                                                              bricks_done + 1, plan.size()));
                bytes += added;
                ++bricks_done;
                for (auto& leaf : nodes.leaves) grid->tree().addLeaf(leaf.release());
            });
        // Pruning takes NaN as equal to any value, and would merge it with its neighbours.
        if (!has_nan) grid->tree().prune();
        return grid;
    }

private:
    using Value = typename Grid::ValueType;
    using Sample = std::conditional_t<std::is_same_v<Value, bool>, std::uint8_t, Value>;
    using Leaf = typename Grid::TreeType::LeafNodeType;
    static constexpr int side = Leaf::DIM;
    static constexpr Tiling leaf_tiling{Index3::all(side)};

    /// Holds what one brick adds to the tree.
    struct Nodes {
        std::vector<std::pair<Box, Value>> tiles;
        std::vector<std::unique_ptr<Leaf>> leaves;
        bool has_nan = false;
    };

    bool is_active(Value value) const {
        return volume_.kind() == Kind::sdf ? !(std::abs(double(value)) >= double(background_)) : value != background_;
    }

    /// Gives a grid its transform, its class and its metadata.
    void describe(const Box& bounds, openvdb::GridBase& grid) const {
        const Lattice& lattice = volume_.lattice();
        grid.setTransform(transform_of(lattice.map));
        if (volume_.kind() == Kind::sdf) grid.setGridClass(openvdb::GRID_LEVEL_SET);
        grid.insertMeta(metadata::min, openvdb::Vec3IMetadata(coord_of(bounds.min).asVec3i()));
        grid.insertMeta(metadata::max, openvdb::Vec3IMetadata(coord_of(bounds.max).asVec3i()));
        grid.insertMeta(metadata::kind, openvdb::StringMetadata(std::string(name_of(volume_.kind()))));
        grid.insertMeta(metadata::type, openvdb::StringMetadata(std::string(name_of(volume_.type()))));
        if (lattice.space != Space::none)
            grid.insertMeta(metadata::space, openvdb::StringMetadata(lattice.space == Space::lps ? "lps" : "ras"));
        set_unit(grid, volume_.unit());
    }

    /// Cuts a block into leaves. Where the block has one value throughout a leaf, that becomes a tile instead.
    Nodes nodes_of(const Block& samples) const {
        Nodes nodes;
        const auto add_tile = [&](const Box& box, Value value) {
            nodes.has_nan = nodes.has_nan || std::isnan(double(value));
            if (value != background_) nodes.tiles.emplace_back(box, value);
        };
        if (samples.uniform()) {
            add_tile(samples.box(), Value(*samples.uniform()));
            return nodes;
        }
        if (samples.type() == SampleType::uint64 && std::is_same_v<Value, std::int64_t> &&
            value_range(samples).max > 0x1p63)
            throw Error("OpenVDB cannot hold integers of 2^63 and above");
        const Block block = samples.converted(sample_type_of<Sample>());
        for_each_voxel(leaf_tiling.cells_of(block.box()), [&](Index3 cell) {
            const Box whole = leaf_tiling.voxels_of(cell), box = whole & block.box();
            const auto row = [&](int y, int z) {
                return block.row<Sample>(y, z).subspan(std::size_t(box.min.x - block.box().min.x),
                                                       std::size_t(box.size().x));
            };
            const Sample first = row(box.min.y, box.min.z).front();
            bool uniform = true;
            for_each_row(
                box, [&](int y, int z) { uniform = uniform && std::ranges::count(row(y, z), first) == box.size().x; });
            if (uniform) {
                add_tile(box, Value(first));
                return;
            }
            auto leaf = std::make_unique<Leaf>(coord_of(whole.min), background_, false);
            for_each_row(box, [&](int y, int z) {
                openvdb::Index offset = Leaf::coordToOffset({box.min.x, y, z});
                for (const Sample sample : row(y, z)) {
                    if (is_active(Value(sample))) leaf->setValueOn(offset, Value(sample));
                    else leaf->setValueOff(offset, Value(sample));
                    nodes.has_nan = nodes.has_nan || std::isnan(double(sample));
                    offset += side * side; // A leaf has z fastest and x slowest.
                }
            });
            nodes.leaves.push_back(std::move(leaf));
        });
        return nodes;
    }

    Volume volume_;
    Value background_;
};

} // namespace
} // namespace voxflow::vdb

namespace voxflow {

template <class Grid>
std::shared_ptr<const Grid> Volume::grid() const {
    const std::string name = vdb::metadata::form_name<Grid>();
    auto shared = std::static_pointer_cast<const Grid>(form(name, [&] { return grid<Grid>(bounds()); }));
    if (vdb::metadata::unit_of(*shared) == unit()) return shared;
    // Copies of a volume that differ in their unit share their forms.
    return std::static_pointer_cast<const Grid>(form(fmt::format("{} in {}", name, name_of(unit())), [&] {
        return openvdb::gridConstPtrCast<Grid>(vdb::with_unit(*shared, unit()));
    }));
}

template <class Grid>
std::shared_ptr<Grid> Volume::grid(const Box& region) const {
    return vdb::GridBuilder<Grid>(*this).build(region & bounds());
}

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type, which cannot stand in parentheses.
#define VOXFLOW_OFFER_GRID(Grid)                                                                                       \
    template std::shared_ptr<const Grid> Volume::grid<Grid>() const;                                                   \
    template std::shared_ptr<Grid> Volume::grid<Grid>(const Box&) const
// NOLINTEND(bugprone-macro-parentheses)
VOXFLOW_OFFER_GRID(openvdb::MaskGrid);
VOXFLOW_OFFER_GRID(openvdb::BoolGrid);
VOXFLOW_OFFER_GRID(openvdb::FloatGrid);
VOXFLOW_OFFER_GRID(openvdb::DoubleGrid);
VOXFLOW_OFFER_GRID(openvdb::Int32Grid);
VOXFLOW_OFFER_GRID(openvdb::Int64Grid);

openvdb::GridBase::Ptr empty_grid(const Volume& volume) {
    switch (volume.type()) {
    case SampleType::bit: return vdb::GridBuilder<openvdb::MaskGrid>(volume).empty(volume.bounds());
    case SampleType::float64: return vdb::GridBuilder<openvdb::DoubleGrid>(volume).empty(volume.bounds());
    case SampleType::int32: return vdb::GridBuilder<openvdb::Int32Grid>(volume).empty(volume.bounds());
    case SampleType::uint32:
        // Labels get a 32-bit grid if they fit, because most programs read no wider one.
        if (volume.kind() == Kind::labels && value_range(volume).max <= INT32_MAX)
            return vdb::GridBuilder<openvdb::Int32Grid>(volume).empty(volume.bounds());
        [[fallthrough]];
    case SampleType::int64:
    case SampleType::uint64: return vdb::GridBuilder<openvdb::Int64Grid>(volume).empty(volume.bounds());
    default: return vdb::GridBuilder<openvdb::FloatGrid>(volume).empty(volume.bounds());
    }
}

} // namespace voxflow

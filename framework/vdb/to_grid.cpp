#include "vdb/brick_nodes.hpp"
#include "vdb/metadata.hpp"

#include <voxflow/core/work.hpp>
#include <voxflow/vdb/vdb.hpp>
#include <voxflow/volume/bricks.hpp>
#include <voxflow/volume/masks.hpp>
#include <voxflow/volume/vectors.hpp>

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
    // The background is rounded as the samples are, or a grid of doubles would take all of them to be within the band.
    if (volume.kind() != Kind::sdf || volume.background() > 0)
        return volume.type() == SampleType::float32 ? float(volume.background()) : volume.background();
    const ValueRange range = value_range(volume);
    return std::max({0.0, -range.min, range.max}) + length(volume.lattice().map.axes[0]);
}

/// Returns a volume as a grid of this type takes it. A grid of bits takes any volume of numbers as a mask.
template <class Grid>
Volume suited(const Volume& volume) {
    using Value = typename Grid::ValueType;
    if ((volume.kind() == Kind::vector) != (NumbersOf<Value>::count == 3))
        throw Error("a volume of kind {} cannot become an OpenVDB grid of {}", name_of(volume.kind()),
                    openvdb::typeNameAsString<Value>());
    if (!std::is_same_v<Value, bool> || volume.kind() == Kind::mask) return volume;
    return inheriting(as_mask(volume).with_unit(volume.unit()).described({}), volume);
}

/// Returns the grid if its metadata describes the volume, and else one that does and shares its tree. It takes the base
/// class, since copying a grid of a known type would compile all virtual functions of its tree.
openvdb::GridBase::ConstPtr described_as(const openvdb::GridBase::ConstPtr& grid, const Volume& volume) {
    const openvdb::MetaMap wanted = metadata::describing(volume, volume.bounds(), grid->valueType());
    return entries_of(wanted) == entries_of(*grid) ? grid : grid->copyGridReplacingMetadata(wanted);
}

/// Returns the bricks of a region, which share no leaf. A tile is uniform in all planes.
BrickPlan plan_of_planes(const std::vector<Volume>& planes, const Box& region) {
    const Index3 leaves = SparseBlock::tiling.cell_of(planes.front().brick_shape() + Index3::all(leaf_side - 1));
    if (!std::ranges::all_of(planes, &Volume::sparse)) return {region, leaves * leaf_side};
    return {region, leaves * leaf_side, [&](const Box& box) {
                return std::ranges::all_of(planes, [&](const Volume& plane) { return plane.uniform(box).has_value(); });
            }};
}

/// Returns the samples of a brick as a type.
SparseBlock leaves_of_brick(const Volume& plane, const Brick& brick, SampleType type) {
    SparseBlock block = brick.tile ? SparseBlock(brick.box, plane.type(), plane.uniform(brick.box).value())
                                   : plane.read_leaves(brick.box);
    if (plane.type() == SampleType::uint64 && type == SampleType::int64 && value_range(block.block()).max > 0x1p63)
        throw Error("OpenVDB cannot hold integers of 2^63 and above");
    return std::move(block).converted(type);
}

/// Makes grids of one type from a volume.
template <class Grid>
class GridBuilder {
public:
    explicit GridBuilder(const Volume& volume) : volume_(suited<Grid>(volume)), planes_(components_of(volume_)) {
        // The values of a MaskGrid are its active states.
        if (std::is_same_v<Grid, openvdb::MaskGrid>) return;
        for (int axis = 0; axis < Numbers::count; ++axis)
            Numbers::at(background_, axis) = Number(background_of(planes_[std::size_t(axis)]));
        if (const auto& active = volume_.description().active) planes_.push_back(*active);
    }

    /// Returns a grid without voxels, whose metadata gives the region as its bounds.
    std::shared_ptr<Grid> empty(const Box& region) const {
        openvdb::initialize();
        // The grid comes from the registry, because `Grid::create` would compile all virtual functions of each tree,
        // which takes a minute.
        auto grid = openvdb::gridPtrCast<Grid>(openvdb::GridBase::createGrid(Grid::gridType()));
        grid->tree().root().setBackground(background_, false);
        grid->setTransform(transform_of(volume_.lattice().map));
        grid->insertMeta(metadata::describing(volume_, region, grid->valueType()));
        return grid;
    }

    /// Returns a grid of the region's voxels. Bricks become leaves and tiles in parallel, and join the tree in order.
    std::shared_ptr<Grid> build(const Box& region) const {
        auto grid = empty(region);
        double bytes = 0;
        std::size_t bricks_done = 0;
        const BrickPlan plan = plan_of_planes(planes_, region);
        bool has_nan = Numbers::has_nan(background_);
        in_order(
            plan.size(), [&](std::size_t index) { return nodes_of(plan[index]); },
            [&](BrickNodes<Grid> nodes) {
                has_nan = has_nan || nodes.has_nan;
                for (const auto& [box, value, is_active] : nodes.tiles) {
                    const bool is_one_leaf = box == SparseBlock::tiling.voxels_of(SparseBlock::tiling.cell_of(box.min));
                    if (is_one_leaf) grid->tree().addTile(1, coord_of(box.min), value, is_active);
                    else grid->tree().sparseFill({coord_of(box.min), coord_of(box.max)}, value, is_active);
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
    using Numbers = NumbersOf<Value>;
    using Number = typename Numbers::Number;

    BrickNodes<Grid> nodes_of(const Brick& brick) const {
        SampleType type = SampleType::bit;
        if constexpr (!std::is_same_v<Value, bool>) type = sample_type_of<Number>();
        std::vector<SparseBlock> components;
        for (int axis = 0; axis < Numbers::count; ++axis)
            components.push_back(leaves_of_brick(planes_[std::size_t(axis)], brick, type));
        std::optional<SparseBlock> states;
        if (planes_.size() > components.size()) states = leaves_of_brick(planes_.back(), brick, SampleType::bit);
        return {std::move(components), std::move(states), background_, volume_.kind() == Kind::sdf};
    }

    Volume volume_;
    /// These are the components, and then the mask of the active voxels if the description has one.
    std::vector<Volume> planes_;
    Value background_ = openvdb::zeroVal<Value>();
};

template <class Grid>
openvdb::GridBase::Ptr empty_as(const Volume& volume) {
    return GridBuilder<Grid>(volume).empty(volume.bounds());
}

openvdb::GridBase::Ptr empty_vector_grid(const Volume& volume) {
    if (volume.type() == SampleType::int32) return empty_as<openvdb::Vec3IGrid>(volume);
    const bool fits_floats = volume.type() == SampleType::float32 || size_of(volume.type()) <= 2;
    return fits_floats ? empty_as<openvdb::Vec3SGrid>(volume) : empty_as<openvdb::Vec3DGrid>(volume);
}

} // namespace
} // namespace voxflow::vdb

namespace voxflow {

template <class Grid>
std::shared_ptr<const Grid> Volume::grid() const {
    const auto shared = std::static_pointer_cast<const Grid>(
        form(vdb::metadata::form_name(*this, Grid::gridType()), [&] { return grid<Grid>(bounds()); }));
    // Copies of a volume that differ in their unit or description share one tree.
    return std::static_pointer_cast<const Grid>(vdb::described_as(shared, vdb::suited<Grid>(*this)));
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
VOXFLOW_OFFER_GRID(openvdb::Vec3SGrid);
VOXFLOW_OFFER_GRID(openvdb::Vec3DGrid);
VOXFLOW_OFFER_GRID(openvdb::Vec3IGrid);

openvdb::GridBase::Ptr empty_grid(const Volume& volume) {
    using vdb::empty_as;
    if (volume.kind() == Kind::vector) return vdb::empty_vector_grid(volume);
    switch (volume.type()) {
    case SampleType::bit:
        // A MaskGrid is on just where it is active.
        if (volume.description().active || volume.background() != 0) return empty_as<openvdb::BoolGrid>(volume);
        return empty_as<openvdb::MaskGrid>(volume);
    case SampleType::float64: return empty_as<openvdb::DoubleGrid>(volume);
    case SampleType::int32: return empty_as<openvdb::Int32Grid>(volume);
    case SampleType::uint32:
        // Labels get a 32-bit grid if they fit, because most programs read no wider one.
        if (volume.kind() == Kind::labels && value_range(volume).max <= INT32_MAX)
            return empty_as<openvdb::Int32Grid>(volume);
        [[fallthrough]];
    case SampleType::int64:
    case SampleType::uint64: return empty_as<openvdb::Int64Grid>(volume);
    default: return empty_as<openvdb::FloatGrid>(volume);
    }
}

} // namespace voxflow

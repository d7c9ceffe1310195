#include "vdb/metadata.hpp"

#include <voxflow/core/work.hpp>
#include <voxflow/volume/bricks.hpp>
#include <voxflow/volume/masks.hpp>

namespace voxflow {
namespace {

namespace metadata = detail::metadata;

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

/// An sdf from a dense source has no band: all of it counts as one.
double background_of(const Volume& volume) {
    if (volume.kind() != Kind::sdf || volume.background() > 0) return volume.background();
    const ValueRange range = value_range(volume);
    return std::max({0.0, -range.min, range.max}) + length(volume.lattice().map.axes[0]);
}

template <class Grid>
class GridBuilder {
public:
    explicit GridBuilder(const Volume& volume)
        : volume_(std::is_same_v<Value, bool> ? as_mask(volume) : volume), background_(Value(background_of(volume_))) {}

    std::shared_ptr<Grid> empty(const Box& region) const {
        openvdb::initialize();
        // From the registry: `Grid::create` would compile all virtual functions of each tree, which takes a minute.
        auto grid = openvdb::gridPtrCast<Grid>(openvdb::GridBase::createGrid(Grid::gridType()));
        grid->tree().root().setBackground(background_, false);
        describe(region, *grid);
        return grid;
    }

    std::shared_ptr<Grid> build(const Box& region) const {
        auto grid = empty(region);
        double bytes = 0;
        std::size_t taken = 0;
        const Index3 leaves = Tiling{Index3::all(side)}.cell_of(volume_.brick_shape() + Index3::all(side - 1));
        const BrickPlan plan = plan_bricks(volume_, region, leaves * side);
        bool has_nan = false;
        in_order(
            plan.size(), [&](std::size_t index) { return nodes_of(read_brick({volume_}, plan[index]).front()); },
            [&](Nodes nodes) {
                has_nan = has_nan || nodes.has_nan;
                for (const auto& [box, value] : nodes.tiles)
                    if (box.size() == Index3::all(side) && Tiling{box.size()}.cells_of(box).count() == 1)
                        grid->tree().addTile(1, coord_of(box.min), value, is_active(value));
                    else grid->tree().sparseFill({coord_of(box.min), coord_of(box.max)}, value, is_active(value));
                const auto added =
                    double(nodes.leaves.empty() ? 0 : nodes.leaves.size() * nodes.leaves.front()->memUsage());
                if (std::floor((bytes + added) / 0x1p25) > std::floor(bytes / 0x1p25))
                    require_memory(bytes + added, fmt::format("the first {} of {} bricks, as an OpenVDB grid,",
                                                              taken + 1, plan.size()));
                bytes += added;
                ++taken;
                for (auto& leaf : nodes.leaves) grid->tree().addLeaf(leaf.release());
            });
        if (!has_nan) grid->tree().prune(); // which takes NaN as equal to anything
        return grid;
    }

private:
    using Value = typename Grid::ValueType;
    using Sample = std::conditional_t<std::is_same_v<Value, bool>, std::uint8_t, Value>;
    using Leaf = typename Grid::TreeType::LeafNodeType;
    static constexpr int side = Leaf::DIM;

    struct Nodes {
        std::vector<std::pair<Box, Value>> tiles;
        std::vector<std::unique_ptr<Leaf>> leaves;
        bool has_nan = false;
    };

    bool is_active(Value value) const {
        return volume_.kind() == Kind::sdf ? !(std::abs(double(value)) >= double(background_)) : value != background_;
    }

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
    }

    Nodes nodes_of(const Block& samples) const {
        Nodes nodes;
        const auto add_tile = [&](const Box& box, Value value) {
            nodes.has_nan = nodes.has_nan || std::isnan(double(value));
            if (value != background_) nodes.tiles.emplace_back(box, value);
        };
        if (samples.uniform()) return add_tile(samples.box(), Value(*samples.uniform())), std::move(nodes);
        if (samples.type() == SampleType::uint64 && std::is_same_v<Value, std::int64_t> &&
            value_range(samples).max > 0x1p63)
            throw Error("OpenVDB cannot hold integers of 2^63 and above");
        const Block block = samples.converted(sample_type_of<Sample>());
        const Tiling tiling{Index3::all(side)};
        for_each_voxel(tiling.cells_of(block.box()), [&](Index3 cell) {
            const Box whole = tiling.voxels_of(cell), box = whole & block.box();
            const auto row = [&](int y, int z) {
                return block.row<Sample>(y, z).subspan(std::size_t(box.min.x - block.box().min.x),
                                                       std::size_t(box.size().x));
            };
            const Sample first = row(box.min.y, box.min.z).front();
            bool uniform = true;
            for_each_row(
                box, [&](int y, int z) { uniform = uniform && std::ranges::count(row(y, z), first) == box.size().x; });
            if (uniform) return add_tile(box, Value(first));
            auto leaf = std::make_unique<Leaf>(coord_of(whole.min), background_, false);
            for_each_row(box, [&](int y, int z) {
                openvdb::Index offset = Leaf::coordToOffset({box.min.x, y, z});
                for (const Sample sample : row(y, z)) {
                    is_active(Value(sample)) ? leaf->setValueOn(offset, Value(sample))
                                             : leaf->setValueOff(offset, Value(sample));
                    nodes.has_nan = nodes.has_nan || std::isnan(double(sample));
                    offset += side * side;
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

template <class Grid>
std::shared_ptr<const Grid> Volume::grid() const {
    return std::static_pointer_cast<const Grid>(
        form(metadata::form_name<Grid>(), [&] { return grid<Grid>(bounds()); }));
}

template <class Grid>
std::shared_ptr<Grid> Volume::grid(const Box& region) const {
    return GridBuilder<Grid>(*this).build(region & bounds());
}

// NOLINTBEGIN(bugprone-macro-parentheses): a type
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
    case SampleType::bit: return GridBuilder<openvdb::MaskGrid>(volume).empty(volume.bounds());
    case SampleType::float64: return GridBuilder<openvdb::DoubleGrid>(volume).empty(volume.bounds());
    case SampleType::int32: return GridBuilder<openvdb::Int32Grid>(volume).empty(volume.bounds());
    case SampleType::uint32: // most programs read 32-bit grids and no wider ones
        if (volume.kind() == Kind::labels && value_range(volume).max <= INT32_MAX)
            return GridBuilder<openvdb::Int32Grid>(volume).empty(volume.bounds());
        [[fallthrough]];
    case SampleType::int64:
    case SampleType::uint64: return GridBuilder<openvdb::Int64Grid>(volume).empty(volume.bounds());
    default: return GridBuilder<openvdb::FloatGrid>(volume).empty(volume.bounds());
    }
}

} // namespace voxflow

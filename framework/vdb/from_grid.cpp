#include "vdb/metadata.hpp"

#include <voxflow/core/error.hpp>
#include <voxflow/vdb/tree_blocks.hpp>
#include <voxflow/vdb/vdb.hpp>

namespace voxflow::vdb {
namespace {

/// Presents an upper or a lower node of OpenVDB to `read_tree`.
template <class Node>
struct NodeInMemory {
    using Child = typename Node::ChildNodeType;

    const Node* node;

    bool has_child(unsigned slot) const { return node->isChildMaskOn(slot); }
    auto tile(unsigned slot) const { return node->getTable()[slot].getValue(); }
    NodeInMemory<Child> lower(unsigned slot) const { return {node->getTable()[slot].getChild()}; }
    const Child* leaf(unsigned slot, unsigned /*last_slot*/) const { return node->getTable()[slot].getChild(); }
};

/// Presents the tree of a grid to `read_tree`, and keeps the grid alive.
template <class Grid>
class TreeInMemory {
public:
    using Sample = typename Grid::ValueType;
    using Upper = typename Grid::TreeType::RootNodeType::ChildNodeType;
    using Leaf = typename Grid::TreeType::LeafNodeType;
    using Entry = RootEntry<Sample, const Upper*>;
    static_assert(Upper::DIM == upper_side && Upper::ChildNodeType::DIM == lower_side && Leaf::DIM == leaf_side);

    explicit TreeInMemory(std::shared_ptr<const Grid> grid) : grid_(std::move(grid)) {
        // OpenVDB keeps the root's entries sorted by x, as `read_tree` needs them.
        for (auto source = grid_->tree().root().cbeginChildAll(); source; ++source) {
            Entry entry{index_of(source.getCoord())};
            if (const Upper* node = source.probeChild(entry.tile)) entry.node = node;
            root_entries_.push_back(entry);
        }
    }

    Sample background() const { return grid_->background(); }
    const std::vector<Entry>& root_entries() const { return root_entries_; }
    NodeInMemory<Upper> upper(const Upper* node) const { return {node}; }
    auto leaf_loader() const {
        return [](const Leaf* leaf) { return leaf->buffer().data(); };
    }

private:
    std::shared_ptr<const Grid> grid_;
    std::vector<Entry> root_entries_;
};

/// Returns the string that a grid's metadata has under a name, or else an empty string.
std::string text_in(const openvdb::GridBase& grid, const char* name) {
    const auto found = grid.getMetadata<openvdb::StringMetadata>(name);
    return found ? found->value() : "";
}

Lattice lattice_of(const openvdb::GridBase& grid) {
    if (!grid.transform().isLinear()) throw Error("its transform is a frustum, and only linear ones are supported");
    const openvdb::Mat4d matrix = grid.transform().baseMap()->getAffineMap()->getMat4();
    const auto row = [&](int index) { return Vec3{matrix(index, 0), matrix(index, 1), matrix(index, 2)}; };
    const openvdb::CoordBBox active = grid.evalActiveVoxelBoundingBox();
    Box bounds = active.empty() ? Box{} : Box{index_of(active.min()), index_of(active.max())};
    const auto min = grid.getMetadata<openvdb::Vec3IMetadata>(metadata::min),
               max = grid.getMetadata<openvdb::Vec3IMetadata>(metadata::max);
    if (min && max)
        bounds = bounds | Box{index_of(openvdb::Coord(min->value())), index_of(openvdb::Coord(max->value()))};
    const std::string space = text_in(grid, metadata::space);
    return {bounds,
            {{row(0), row(1), row(2)}, row(3)},
            space == "lps"   ? Space::lps
            : space == "ras" ? Space::ras
                             : Space::none};
}

/// Returns the integer type that the samples had before they became a grid. It returns nothing if they had no such
/// type, or if some tool has since given the grid a value that the type cannot hold.
template <class Grid>
std::optional<SampleType> original_type(const Grid& grid) {
    const auto type = sample_type_named(text_in(grid, metadata::type));
    if (!type || type == SampleType::bit || type == SampleType::float32 || type == SampleType::float64)
        return std::nullopt;
    const auto [least, most] = with_sample_type(*type, []<class T>(T) {
        return std::pair<double, double>(std::numeric_limits<T>::min(), std::numeric_limits<T>::max());
    });
    const auto fits = [least = least, most = most](double value) {
        return value >= least && value <= most && value == std::trunc(value);
    };
    bool all_fit = fits(double(grid.background()));
    for (auto leaf = grid.tree().cbeginLeaf(); all_fit && leaf; ++leaf)
        all_fit = std::all_of(leaf->buffer().data(), leaf->buffer().data() + leaf->size(),
                              [&](auto value) { return fits(double(value)); });
    // An iterator that stays above the leaves visits only tiles.
    auto tile = grid.tree().cbeginValueAll();
    tile.setMaxDepth(tile.getLeafDepth() - 1);
    for (; all_fit && tile; ++tile) all_fit = fits(double(*tile));
    return all_fit ? type : std::nullopt;
}

/// Returns the volume of a grid if the grid is of this type.
template <class Grid>
std::optional<Volume> try_as(const openvdb::GridBase::ConstPtr& base) {
    const auto grid = openvdb::gridConstPtrCast<Grid>(base);
    if (!grid) return std::nullopt;
    const auto tree = std::make_shared<const TreeInMemory<Grid>>(grid);
    Kind kind = Kind::mask;
    SampleType type = block_type_of<TreeInMemory<Grid>>();
    RecipeOptions options{.brick_shape = {128, 64, 64},
                          .background = double(grid->background()),
                          .uniform = [tree](const Box& box) { return uniform_in_tree(*tree, box); }};
    if constexpr (!std::is_same_v<typename Grid::ValueType, bool>) {
        type = original_type(*grid).value_or(type);
        const bool labels = text_in(*grid, metadata::kind) == name_of(Kind::labels) && type != SampleType::float32 &&
                            type != SampleType::float64;
        kind = grid->getGridClass() == openvdb::GRID_LEVEL_SET ? Kind::sdf : labels ? Kind::labels : Kind::scalar;
        options.brick_shape = {64, 64, 64};
    }
    Volume volume = Volume::leaf_recipe(
        lattice_of(*grid), kind, type,
        [tree, type](const Box& box) { return read_tree_leaves(*tree, box).converted(type); }, options);
    // With this form in place, `Volume::grid` hands back the same grid and builds no other.
    volume.form(metadata::form_name<Grid>(), [&] { return std::shared_ptr<const void>(grid); });
    return volume;
}

/// Returns the volume of a grid if the grid is of one of these types.
template <class Grid, class... Others>
std::optional<Volume> try_each(const openvdb::GridBase::ConstPtr& grid) {
    if (auto volume = try_as<Grid>(grid)) return volume;
    if constexpr (sizeof...(Others) > 0) return try_each<Others...>(grid);
    else return std::nullopt;
}

} // namespace
} // namespace voxflow::vdb

namespace voxflow {

Volume from_grid(const openvdb::GridBase::ConstPtr& grid) {
    using namespace openvdb;
    const auto volume = vdb::try_each<FloatGrid, DoubleGrid, Int32Grid, Int64Grid, MaskGrid, BoolGrid>(grid);
    if (!volume)
        throw Error("its values are of type {}, and only single numbers and masks are supported", grid->valueType());
    return volume->with_unit(vdb::metadata::unit_of(*grid));
}

} // namespace voxflow

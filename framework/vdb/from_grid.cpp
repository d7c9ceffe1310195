#include "vdb/metadata.hpp"
#include "vdb/numbers_of.hpp"

#include <voxflow/core/error.hpp>
#include <voxflow/vdb/tree_volumes.hpp>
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
    bool is_active(unsigned slot) const { return node->isValueMaskOn(slot); }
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
            if (const Upper* node = source.probeChild(entry.tile)) {
                entry.node = node;
                entry.occupied = occupied_slots(entry.origin, [&, slots = upper(node)](unsigned slot) {
                    return slots.has_child(slot) || slots.is_active(slot) ||
                           !NumbersOf<Sample>::are_alike(slots.tile(slot), background());
                });
            } else {
                entry.is_active = source.isValueOn();
            }
            root_entries_.push_back(entry);
        }
    }

    Sample background() const { return grid_->background(); }
    const std::vector<Entry>& root_entries() const { return root_entries_; }
    NodeInMemory<Upper> upper(const Upper* node) const { return {node}; }
    auto leaf_loader() const {
        return [](const Leaf* leaf) { return leaf->buffer().data(); };
    }
    auto state_loader() const {
        return [words = LeafBits()](const Leaf* leaf) mutable {
            for (openvdb::Index x = 0; x < leaf_side; ++x) words[x] = leaf->getValueMask().template getWord<Word>(x);
            return words.data();
        };
    }

private:
    std::shared_ptr<const Grid> grid_;
    std::vector<Entry> root_entries_;
};

using metadata::text_in;

Lattice lattice_of(const openvdb::GridBase& grid) {
    if (!grid.transform().isLinear())
        throw Error("its transform is a frustum, and only linear ones are supported; resample it to a linear one with "
                    "OpenVDB's resampleToMatch first");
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

/// Returns the values of a grid as a volume without a description.
template <class Grid>
Volume values_of(const Grid& grid, const std::shared_ptr<const TreeInMemory<Grid>>& tree, const Lattice& lattice) {
    using Value = typename Grid::ValueType;
    if constexpr (openvdb::VecTraits<Value>::IsVec) {
        return vectors_of_tree(tree, lattice);
    } else if constexpr (std::is_same_v<Value, bool>) {
        // OpenVDB's tools make tiles of a MaskGrid active, and leave their values as they were.
        if (std::is_same_v<Grid, openvdb::MaskGrid> && !grid.background()) return states_of_tree(tree, lattice);
        return samples_of_tree(tree, lattice, Kind::mask, SampleType::bit);
    } else {
        const SampleType type = original_type(grid).value_or(sample_type_of<Value>());
        const bool labels = text_in(grid, metadata::kind) == name_of(Kind::labels) && type != SampleType::float32 &&
                            type != SampleType::float64;
        const Kind kind = grid.getGridClass() == openvdb::GRID_LEVEL_SET ? Kind::sdf
                          : labels                                       ? Kind::labels
                                                                         : Kind::scalar;
        return samples_of_tree(tree, lattice, kind, type);
    }
}

/// Returns the volume of a grid if the grid is of this type.
template <class Grid>
std::optional<Volume> try_as(const openvdb::GridBase::ConstPtr& base) {
    const auto grid = openvdb::gridConstPtrCast<Grid>(base);
    if (!grid) return std::nullopt;
    const auto tree = std::make_shared<const TreeInMemory<Grid>>(grid);
    const Lattice lattice = lattice_of(*grid);
    VolumeDescription description = metadata::description_of(*grid);
    if (!std::is_same_v<Grid, openvdb::MaskGrid>) description.active = states_of_tree(tree, lattice);
    const Volume volume = values_of(*grid, tree, lattice).described(std::move(description));
    // With this form in place, `Volume::grid` hands back the same tree and builds no other.
    volume.form(metadata::form_name(volume, Grid::gridType()), [&] { return std::shared_ptr<const void>(grid); });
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
    const auto volume =
        vdb::try_each<FloatGrid, DoubleGrid, Int32Grid, Int64Grid, MaskGrid, BoolGrid, Vec3SGrid, Vec3DGrid, Vec3IGrid>(
            grid);
    if (!volume)
        throw Error("its values are of type {}, and only numbers, vectors of three and masks are supported",
                    grid->valueType());
    return volume->with_unit(vdb::metadata::unit_of(*grid));
}

} // namespace voxflow

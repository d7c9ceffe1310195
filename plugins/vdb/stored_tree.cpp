#include "vdb/tree_index.hpp"

#include <voxflow/vdb/vdb.hpp>
#include <voxflow/volume/bricks.hpp>

namespace voxflow::plugins::vdb {
namespace {

/// Makes boxes from a tree in a file. A voxel has the tree's value whether or not it is active.
template <class Value>
class StoredTree {
public:
    using Sample = typename TreeIndex<Value>::Sample;

    StoredTree(const TreePlace& place, bool as_half, bool is_mask) : index_(place, as_half, is_mask) {}

    const TreeIndex<Value>& index() const { return index_; }

    std::optional<double> uniform(const Box& box) const {
        std::optional<Sample> value;
        std::int64_t covered = 0;
        const auto tile = [&](const Box& voxels, Sample found) {
            covered += (voxels & box).count();
            return std::exchange(value, found).value_or(found) == found;
        };
        if (!visit(box, tile, [](const Box&, std::uint64_t, std::uint64_t) { return false; })) return std::nullopt;
        if (covered < box.count() && !tile({}, index_.background())) return std::nullopt;
        const bool exact = std::is_floating_point_v<Sample> || std::abs(double(*value)) < 0x1p53;
        return exact ? std::optional(double(*value)) : std::nullopt;
    }

    Block read(const Box& box) const {
        if (const auto value = uniform(box)) return Block::filled(box, sample_type_of<Sample>(), *value);
        Block block(box, sample_type_of<Sample>());
        const Sample background = index_.background();
        std::fill_n(reinterpret_cast<Sample*>(block.writable_bytes().data()), box.count(), background);
        const auto each_row = [&](const Box& voxels, const auto& set) {
            const Box part = voxels & box;
            for_each_row(part, [&](int y, int z) {
                set(block.writable_row<Sample>(y, z).data() + (part.min.x - box.min.x), part.size().x,
                    Index3{part.min.x, y, z} - voxels.min);
            });
            return true;
        };
        const auto tile = [&](const Box& voxels, Sample value) {
            return value == background ||
                   each_row(voxels, [&](Sample* row, int count, Index3) { std::fill_n(row, count, value); });
        };
        TreeStream<Value> stream(index_.place(), index_.background(), 0);
        std::array<Sample, LeafMask::SIZE> samples;
        const auto leaf = [&](const Box& voxels, std::uint64_t start, std::uint64_t run_end) {
            stream.move_to(start, run_end);
            index_.decode(stream, samples);
            return each_row(voxels, [&](Sample* row, int count, Index3 first) {
                const Sample* source = samples.data() + (first.x * leaf_side + first.y) * leaf_side + first.z;
                const auto copy = [&](int length) {
                    for (int x = 0; x < length; ++x) row[x] = source[x * leaf_side * leaf_side];
                };
                count == leaf_side ? copy(leaf_side) : copy(count); // the first is unrolled
            });
        };
        naming(*index_.place().file, [&] { visit(box, tile, leaf); });
        return block;
    }

private:
    /// Calls `tile(box, value)` and `leaf(box, start, end of the next few)` for what is in `box`, while they return
    /// true.
    template <class OnTile, class OnLeaf>
    bool visit(const Box& box, const OnTile& tile, const OnLeaf& leaf) const {
        const auto& tops = index_.tops();
        auto top = std::ranges::upper_bound(tops, box.min.x - upper_side, {}, [](auto& one) { return one.origin.x; });
        for (; top != tops.end() && top->origin.x <= box.max.x; ++top) {
            const Box voxels{top->origin, top->origin + Index3::all(upper_side - 1)};
            if (!(voxels & box).empty() &&
                !(top->node ? visit_node<5>(*top->node, voxels & box, tile, leaf) : tile(voxels, top->value)))
                return false;
        }
        return true;
    }

    template <int Log2, class OnTile, class OnLeaf>
    bool visit_node(std::size_t number, const Box& box, const OnTile& tile, const OnLeaf& leaf) const {
        constexpr Tiling slots{Index3::all(Log2 == 5 ? lower_side : leaf_side)};
        constexpr int last = (1 << Log2) - 1;
        const auto node = index_.node(number);
        const Box cells = slots.cells_of(box);
        for (int x = cells.min.x; x <= cells.max.x; ++x)
            for (int y = cells.min.y; y <= cells.max.y; ++y)
                for (int z = cells.min.z; z <= cells.max.z; ++z) {
                    const auto slot = std::size_t(((x & last) << Log2 | (y & last)) << Log2 | (z & last));
                    const Box voxels = slots.voxels_of(Index3{x, y, z});
                    bool go_on = true;
                    if (!node->has_child(slot)) go_on = tile(voxels, node->tiles[slot]);
                    else if constexpr (Log2 == 5)
                        go_on = visit_node<4>(number + 1 + node->starts[slot], voxels & box, tile, leaf);
                    else
                        go_on = leaf(voxels, index_.first_leaf(number) + node->starts[slot],
                                     index_.first_leaf(number) + node->starts[slot + std::size_t(cells.max.z - z) + 1]);
                    if (!go_on) return false;
                }
        return true;
    }

    TreeIndex<Value> index_;
};

/// Whether no sample changes when it becomes that type. Some tool may have changed them since they were of it.
bool all_fit(const Volume& volume, SampleType type) {
    bool fit = true;
    reduce_bricks(
        {volume}, {},
        [&](const Box&, std::span<const Block> in) {
            const Block back = in[0].converted(type).converted(volume.type());
            return in[0].uniform() ? in[0].uniform() == back.uniform()
                                   : std::ranges::equal(in[0].bytes(), back.bytes());
        },
        [&](bool part) { fit = fit && part; });
    return fit;
}

template <class Grid>
std::optional<Volume> try_stored(const openvdb::GridBase::Ptr& base, const TreePlace& place) {
    using Value = typename Grid::ValueType;
    const auto grid = openvdb::gridPtrCast<Grid>(base);
    if (!grid) return std::nullopt;
    const auto tree = std::make_shared<const StoredTree<Value>>(place, grid->saveFloatAsHalf(),
                                                                std::is_same_v<Grid, openvdb::MaskGrid>);
    grid->tree().root().setBackground(tree->index().background(), false);
    const Volume described = from_grid(grid);
    Lattice lattice = described.lattice();
    lattice.bounds = lattice.bounds | tree->index().active();
    const auto as = [&](Kind kind, SampleType type) {
        return Volume::recipe(
            lattice, kind, type, [tree, type](const Box& box) { return tree->read(box).converted(type); },
            {described.brick_shape(), described.background(), [tree](const Box& box) { return tree->uniform(box); }});
    };
    constexpr SampleType stored = sample_type_of<typename StoredTree<Value>::Sample>();
    if (described.kind() == Kind::mask || described.type() == stored ||
        all_fit(as(Kind::scalar, stored), described.type()))
        return as(described.kind(), described.type());
    return as(described.kind() == Kind::labels && std::is_floating_point_v<Value> ? Kind::scalar : described.kind(),
              stored);
}

template <class... Grids>
Volume first_stored(const openvdb::GridBase::Ptr& grid, const TreePlace& place) {
    std::optional<Volume> volume;
    return ((volume = try_stored<Grids>(grid, place)) || ...) ? *volume : from_grid(grid);
}

} // namespace

Volume stored_volume(const openvdb::GridBase::Ptr& grid, const TreePlace& place) {
    using namespace openvdb;
    return first_stored<FloatGrid, DoubleGrid, Int32Grid, Int64Grid, MaskGrid, BoolGrid>(grid, place);
}

std::optional<std::uint64_t> end_of_tree(const openvdb::GridBase& grid, const TreePlace& place) {
    using namespace openvdb;
    std::optional<std::uint64_t> end;
    grid.apply<NumericGridTypes::Append<Vec3GridTypes>::Append<MaskGrid, BoolGrid>>([&]<class Typed>(const Typed&) {
        end = TreeIndex<typename Typed::ValueType>(place, grid.saveFloatAsHalf(), std::is_same_v<Typed, MaskGrid>)
                  .place()
                  .end;
    });
    return end;
}

} // namespace voxflow::plugins::vdb

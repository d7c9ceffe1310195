#include "vdb/stored_tree.hpp"

#include "vdb/file_errors.hpp"
#include "vdb/tree_index.hpp"

#include <voxflow/vdb/tree_blocks.hpp>
#include <voxflow/vdb/vdb.hpp>
#include <voxflow/volume/bricks.hpp>

namespace voxflow::plugins::vdb {
namespace {

/// Presents a tree in a file to `read_tree`.
template <class Value>
class StoredTree {
public:
    using Index = TreeIndex<Value>;
    using Sample = typename Index::Sample;

    /// A leaf's values begin at byte `start`. Those of the leaves that are wanted next follow, up to byte `fetch_end`.
    struct LeafPlace {
        std::uint64_t start, fetch_end;
    };

    /// Holds an upper or a lower node of the index in memory while it is walked.
    class Node {
    public:
        Node(const Index& index, std::size_t number) : index_(index), number_(number), slots_(index.node(number)) {}

        bool has_child(unsigned slot) const { return slots_->has_child(slot); }
        Sample tile(unsigned slot) const { return slots_->tiles[slot]; }
        Node lower(unsigned slot) const { return {index_, number_ + 1 + slots_->starts[slot]}; }
        LeafPlace leaf(unsigned slot, unsigned last_slot) const {
            const std::uint64_t first = index_.first_leaf(number_);
            return {first + slots_->starts[slot], first + slots_->starts[last_slot + 1]};
        }

    private:
        const Index& index_;
        std::size_t number_;
        std::shared_ptr<const typename Index::Node> slots_;
    };

    /// Decodes one leaf after another through a stream of its own.
    class LeafLoader {
    public:
        explicit LeafLoader(const Index& index) : index_(index), stream_(index.place(), index.background(), 0) {}

        const Sample* operator()(const LeafPlace& leaf) {
            blaming_file(*index_.place().file, [&] {
                stream_.move_to(leaf.start, leaf.fetch_end);
                index_.decode(stream_, samples_);
            });
            return samples_.data();
        }

    private:
        const Index& index_;
        TreeStream<Value> stream_;
        std::array<Sample, LeafMask::SIZE> samples_;
    };

    StoredTree(const TreePlace& place, bool as_half, bool is_mask) : index_(place, as_half, is_mask) {}

    const Index& index() const { return index_; }

    Sample background() const { return index_.background(); }
    const auto& root_entries() const { return index_.root_entries(); }
    Node upper(std::size_t number) const { return {index_, number}; }
    LeafLoader leaf_loader() const { return LeafLoader(index_); }

private:
    Index index_;
};

/// Tells whether every sample keeps its value when it is converted to a type.
bool all_fit(const Volume& volume, SampleType type) {
    bool fit = true;
    reduce_bricks(
        {volume}, {},
        [&](const Box&, std::span<const Block> in) {
            const Block back = in[0].converted(type).converted(volume.type());
            return in[0].uniform() ? in[0].uniform() == back.uniform()
                                   : std::ranges::equal(in[0].bytes(), back.bytes());
        },
        [&](bool brick_fits) { fit = fit && brick_fits; });
    return fit;
}

/// Does the work of `stored_volume` if the grid is of this type. The file holds values of type `Value`.
template <class Grid, class Value = typename Grid::ValueType>
std::optional<Volume> try_stored(const openvdb::GridBase::Ptr& base, const TreePlace& place) {
    const auto grid = openvdb::gridPtrCast<Grid>(base);
    if (!grid) return std::nullopt;
    const auto tree = std::make_shared<const StoredTree<Value>>(place, grid->saveFloatAsHalf(),
                                                                std::is_same_v<Grid, openvdb::MaskGrid>);
    grid->tree().root().setBackground(tree->index().background(), false);
    // The grid has no voxels, so this volume only tells what the metadata and the transform say.
    const Volume described = from_grid(grid);
    Lattice lattice = described.lattice();
    lattice.bounds = lattice.bounds | tree->index().active();
    const auto volume_as = [&](Kind kind, SampleType type) {
        return Volume::leaf_recipe(
                   lattice, kind, type,
                   [tree, type](const Box& box) { return read_tree_leaves(*tree, box).converted(type); },
                   {described.brick_shape(), described.background(),
                    [tree](const Box& box) { return uniform_in_tree(*tree, box); }})
            .with_unit(described.unit());
    };
    // The metadata names the type that the samples once had, but some tool may have changed them since.
    constexpr SampleType stored = block_type_of<StoredTree<Value>>();
    if (described.kind() == Kind::mask || described.type() == stored ||
        all_fit(volume_as(Kind::scalar, stored), described.type()))
        return volume_as(described.kind(), described.type());
    constexpr bool real = std::is_floating_point_v<typename Grid::ValueType>;
    return volume_as(described.kind() == Kind::labels && real ? Kind::scalar : described.kind(), stored);
}

/// Tries each of these types in turn. If the grid is of none of them, `from_grid` throws the error that says so.
template <class Grid, class... Others>
Volume try_each_stored(openvdb::TypeList<Grid, Others...> /*types*/, const openvdb::GridBase::Ptr& grid,
                       const TreePlace& place) {
    if (const auto volume = try_stored<Grid>(grid, place)) return *volume;
    if constexpr (sizeof...(Others) > 0) return try_each_stored(openvdb::TypeList<Others...>(), grid, place);
    else return from_grid(grid);
}

} // namespace

Volume stored_volume(const openvdb::GridBase::Ptr& grid, const TreePlace& place) {
    if (place.half_grid) return try_stored<openvdb::FloatGrid, openvdb::math::half>(grid, place).value();
    return try_each_stored(ScalarGrids(), grid, place);
}

std::optional<std::uint64_t> end_of_tree(const openvdb::GridBase& grid, const TreePlace& place) {
    using namespace openvdb;
    if (place.half_grid) return TreeIndex<math::half>(place, false, false).place().end;
    std::optional<std::uint64_t> end;
    grid.apply<NumericGridTypes::Append<Vec3GridTypes>::Append<MaskGrid, BoolGrid>>([&]<class Typed>(const Typed&) {
        const TreeIndex<typename Typed::ValueType> index(place, grid.saveFloatAsHalf(),
                                                         std::is_same_v<Typed, MaskGrid>);
        end = index.place().end;
    });
    return end;
}

} // namespace voxflow::plugins::vdb

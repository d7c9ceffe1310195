#include "vdb/stored_tree.hpp"

#include "vdb/file_errors.hpp"
#include "vdb/tree_index.hpp"

#include <voxflow/vdb/tree_volumes.hpp>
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
    using Entry = typename Index::Entry;

    /// A leaf's values begin at byte `start`. Those of the leaves that are wanted next follow, up to byte `fetch_end`.
    struct LeafPlace {
        std::uint64_t start, fetch_end;
    };

    /// Holds an upper or a lower node of the index in memory while it is walked.
    class Node {
    public:
        Node(const Index& index, std::size_t number) : index_(index), number_(number), slots_(index.node(number)) {}

        bool has_child(unsigned slot) const { return slots_->has_child(slot); }
        bool is_active(unsigned slot) const { return slots_->is_active(slot); }
        Sample tile(unsigned slot) const {
            return slots_->tiles.empty() ? Sample(index_.background()) : slots_->tiles[slot];
        }
        Node lower(unsigned slot) const { return {index_, number_ + 1 + slots_->children_before(slot)}; }
        LeafPlace leaf(unsigned slot, unsigned last_slot) const {
            const std::uint64_t first = index_.first_leaf(number_);
            const std::size_t end = slots_->children_before(last_slot) + (has_child(last_slot) ? 1 : 0);
            return {first + slots_->starts[slots_->children_before(slot)], first + slots_->starts[end]};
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

    /// Reads the active states of one leaf after another. They precede the leaf's values.
    class StateLoader {
    public:
        explicit StateLoader(const File& file) : file_(file), stream_(file, 0) {}

        const Word* operator()(const LeafPlace& leaf) {
            blaming_file(file_, [&] {
                stream_.move_to(leaf.start, leaf.fetch_end);
                states_ = stream_.read_plain<LeafBits>();
            });
            return states_.data();
        }

    private:
        const File& file_;
        FileStream stream_;
        LeafBits states_ = {};
    };

    StoredTree(const TreePlace& place, bool as_half, bool is_mask) : index_(place, as_half, is_mask) {}

    const Index& index() const { return index_; }

    Sample background() const { return index_.background(); }
    const auto& root_entries() const { return index_.root_entries(); }
    Node upper(std::size_t number) const { return {index_, number}; }
    LeafLoader leaf_loader() const { return LeafLoader(index_); }
    StateLoader state_loader() const { return StateLoader(*index_.place().file); }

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

/// Returns the values of a tree of numbers or bits. `described` tells what the grid's metadata says of them.
template <class Grid, class Tree>
Volume stored_numbers(const std::shared_ptr<const Tree>& tree, const Lattice& lattice, const Volume& described) {
    // The metadata names the type that the samples once had, but some tool may have changed them since.
    constexpr SampleType stored = block_type_of<Tree>();
    if (described.kind() == Kind::mask || described.type() == stored ||
        all_fit(samples_of_tree(tree, lattice, Kind::scalar, stored), described.type()))
        return samples_of_tree(tree, lattice, described.kind(), described.type());
    constexpr bool real = std::is_floating_point_v<typename Grid::ValueType>;
    const Kind kind = described.kind() == Kind::labels && real ? Kind::scalar : described.kind();
    return samples_of_tree(tree, lattice, kind, stored);
}

/// Does the work of `stored_volume` for a grid of this type. The file holds values of type `Value`.
template <class Grid, class Value = typename Grid::ValueType>
Volume stored_as(const openvdb::GridBase::Ptr& base, const TreePlace& place) {
    constexpr bool is_mask = std::is_same_v<Grid, openvdb::MaskGrid>;
    const auto tree = std::make_shared<const StoredTree<Value>>(place, base->saveFloatAsHalf(), is_mask);
    openvdb::gridPtrCast<Grid>(base)->tree().root().setBackground(tree->index().background(), false);
    // The grid has no voxels, so this volume only tells what the metadata and the transform say.
    const Volume described = from_grid(base);
    Lattice lattice = described.lattice();
    lattice.bounds = lattice.bounds | tree->index().active();
    const Volume states = states_of_tree(tree, lattice);
    VolumeDescription description = described.description();
    if (description.active) description.active = states;
    description.half_floats = description.half_floats || place.half_grid;
    const Volume values = [&] {
        if constexpr (openvdb::VecTraits<Value>::IsVec) return vectors_of_tree(tree, lattice);
        else return is_mask && described.background() == 0 ? states : stored_numbers<Grid>(tree, lattice, described);
    }();
    return values.with_unit(described.unit()).described(std::move(description));
}

} // namespace

Volume stored_volume(const openvdb::GridBase::Ptr& grid, const TreePlace& place) {
    if (place.half_grid) return stored_as<openvdb::FloatGrid, openvdb::math::half>(grid, place);
    std::optional<Volume> volume;
    grid->apply<VolumeGrids>([&]<class Typed>(const Typed&) { volume = stored_as<Typed>(grid, place); });
    // For any other type, `from_grid` throws the error that says so.
    return volume ? *volume : from_grid(grid);
}

std::optional<TreePlace> located_volume_tree(const openvdb::GridBase& grid, const TreePlace& place) {
    if (place.half_grid) return TreeIndex<openvdb::math::half>(place, false, false).place();
    std::optional<TreePlace> located;
    grid.apply<VolumeGrids>([&]<class Typed>(const Typed&) {
        constexpr bool is_mask = std::is_same_v<Typed, openvdb::MaskGrid>;
        located = TreeIndex<typename Typed::ValueType>(place, grid.saveFloatAsHalf(), is_mask).place();
    });
    return located;
}

PointTopology point_topology(const TreePlace& place) {
    // The nodes of a point grid are stored as those of any grid whose values take four bytes.
    const TreeIndex<std::int32_t> index(place);
    return {index.place().leaves, index.leaf_count()};
}

} // namespace voxflow::plugins::vdb

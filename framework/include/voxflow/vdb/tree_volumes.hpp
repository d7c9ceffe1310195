#pragma once

#include <voxflow/vdb/tree_blocks.hpp>
#include <voxflow/volume/vectors.hpp>

/// Makes volumes of the trees that <voxflow/vdb/tree_blocks.hpp> describes. Each volume keeps its tree alive.
namespace voxflow {

/// Returns the values of a tree of numbers or bits, converted to a type.
template <class Tree>
Volume samples_of_tree(const std::shared_ptr<const Tree>& tree, const Lattice& lattice, Kind kind, SampleType type) {
    return Volume::leaf_recipe(
        lattice, kind, type, [tree, type](const Box& box) { return read_tree_leaves(*tree, box).converted(type); },
        {.brick_shape = {128, 64, 64}, .background = double(tree->background()), .uniform = [tree](const Box& box) {
             return uniform_in_tree(*tree, box);
         }});
}

namespace detail {

template <class Node>
struct StatesOfNode {
    Node node;

    bool has_child(unsigned slot) const { return node.has_child(slot); }
    bool tile(unsigned slot) const { return node.is_active(slot); }
    auto lower(unsigned slot) const { return StatesOfNode<decltype(node.lower(slot))>{node.lower(slot)}; }
    auto leaf(unsigned slot, unsigned last_slot) const { return node.leaf(slot, last_slot); }
};

/// Presents the active states of a tree as a tree of bits.
template <class Tree>
class StatesOfTree {
public:
    using Sample = bool;
    using Reference = typename decltype(Tree::Entry::node)::value_type;

    explicit StatesOfTree(std::shared_ptr<const Tree> tree) : tree_(std::move(tree)) {
        for (const auto& entry : tree_->root_entries())
            entries_.push_back({entry.origin, entry.node, entry.is_active, false, entry.occupied});
    }

    bool background() const { return false; }
    const auto& root_entries() const { return entries_; }
    auto upper(Reference node) const { return StatesOfNode<decltype(tree_->upper(node))>{tree_->upper(node)}; }
    auto leaf_loader() const { return tree_->state_loader(); }

private:
    std::shared_ptr<const Tree> tree_;
    std::vector<RootEntry<bool, Reference>> entries_;
};

/// Returns the three components of a box of a tree of vectors.
template <class Number, class Tree>
std::array<SparseBlock, 3> read_tree_vectors(const Tree& tree, const Box& box) {
    const auto background = tree.background();
    std::array<SparseBlock, 3> blocks;
    for (int axis = 0; axis < 3; ++axis) blocks[axis] = {box, sample_type_of<Number>(), double(background[axis])};
    auto load = tree.leaf_loader();
    const auto on_tile = [&](const Box& voxels, const typename Tree::Sample& value) {
        for (int axis = 0; axis < 3; ++axis)
            if (!is_alike(value[axis], background[axis])) blocks[axis].fill(voxels, double(value[axis]));
        return true;
    };
    const auto on_leaf = [&](const Box& voxels, const auto& leaf) {
        const auto* vectors = load(leaf);
        for (int axis = 0; axis < 3; ++axis) {
            std::array<Number, SparseBlock::leaf_voxels> samples;
            for_each_transposed(
                [&](std::size_t in_block, std::size_t in_tree) { samples[in_block] = vectors[in_tree][axis]; });
            blocks[axis].set_leaf(SparseBlock::tiling.cell_of(voxels.min), samples.data());
        }
        return true;
    };
    walk_tree(tree, box, on_tile, on_leaf);
    return blocks;
}

} // namespace detail

/// Returns the mask of a tree's active voxels. The tree needs these further members:
///
///     Entry                    is the type of its root's entries, which say whether their tiles are active.
///     state_loader()           is like `leaf_loader()`, but its function gives the active states of a leaf as bits.
///     is_active(slot)          tells, in a node, whether the slot's tile is active.
template <class Tree>
Volume states_of_tree(const std::shared_ptr<const Tree>& tree, const Lattice& lattice) {
    return samples_of_tree(std::make_shared<const detail::StatesOfTree<Tree>>(tree), lattice, Kind::mask,
                           SampleType::bit);
}

/// Returns the values of a tree whose `Sample` is one of OpenVDB's vectors of three.
template <class Tree>
Volume vectors_of_tree(const std::shared_ptr<const Tree>& tree, const Lattice& lattice) {
    using Vector = typename Tree::Sample;
    using Number = typename Vector::value_type;
    std::array<RecipeOptions, 3> options;
    for (int axis = 0; axis < 3; ++axis)
        options[axis] = {Index3::all(64), double(tree->background()[axis]), [tree, axis](const Box& box) {
                             return uniform_in_tree(*tree, box, [axis](const Vector& value) { return value[axis]; });
                         }};
    return vector_recipe(
        lattice, sample_type_of<Number>(),
        [tree](const Box& box) { return detail::read_tree_vectors<Number>(*tree, box); }, options);
}

} // namespace voxflow

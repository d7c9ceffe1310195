#pragma once

#include <voxflow/volume/sparse_block.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <optional>
#include <type_traits>

/// Reads blocks out of a tree of OpenVDB's standard shape, whether that tree is in memory or still in a file. A voxel
/// has the tree's value whether or not it is active. This header does not include OpenVDB.
///
/// The root lists upper nodes and tiles. An upper node has 32³ slots, each with a lower node or a tile. A lower node
/// has 16³ slots, each with a leaf of 8³ voxels or a tile. Slots and voxels are numbered with z fastest.
///
/// The functions take any type `Tree` that has these members:
///
///     Sample                   is the type of a voxel. It is `bool` for a tree that gives blocks of bits.
///     background()             returns the value of the voxels that the root does not cover.
///     root_entries()           returns a vector of `RootEntry`, sorted by the x of their origins.
///     upper(entry.node)        returns the upper node that the root refers to.
///     leaf_loader()            returns a function `load(leaf)`, which serves one block on one thread. It returns a
///                              pointer to the leaf's 512 samples, or for `bool` to its eight words of bits. They need
///                              only last until its next call.
///
/// Their nodes have these members:
///
///     has_child(slot)          tells whether the slot has a node or a leaf, and no tile.
///     tile(slot)               returns the value of the slot's tile.
///     lower(slot)              returns the child of an upper node.
///     leaf(slot, last_slot)    returns what `load` needs to find the child of a lower node. The slots up to
///                              `last_slot` are visited next, so a tree in a file can fetch their leaves in one read.
namespace voxflow {

/// These are the sides of a leaf, a lower node and an upper node, in voxels.
constexpr int leaf_side = 8, lower_side = 128, upper_side = 4096;

/// Holds a bit for each voxel of a leaf. In a tree each word has the voxels of one x.
using LeafBits = std::array<Word, leaf_side>;

/// An entry of the root is an upper node if it has a `node`, and else a tile of the same size.
template <class Sample, class NodeReference>
struct RootEntry {
    Index3 origin;
    std::optional<NodeReference> node = std::nullopt;
    Sample tile = {};
    bool is_active = false;
    /// An upper node may say here that it has only inactive background beyond a box. Walks then skip those slots.
    std::optional<Box> occupied = std::nullopt;

    Box voxels() const { return {origin, origin + Index3::all(upper_side - 1)}; }
};

/// Returns the type of the blocks that `read_tree` makes of a tree.
template <class Tree>
constexpr SampleType block_type_of() {
    if constexpr (std::is_same_v<typename Tree::Sample, bool>) return SampleType::bit;
    else return sample_type_of<typename Tree::Sample>();
}

namespace detail {

/// Does the work of `walk_tree` in a node of `Side` voxels a side. The box lies within the node.
template <int Side, class Node, class OnTile, class OnLeaf>
bool walk_node(const Node& node, const Box& box, const OnTile& on_tile, const OnLeaf& on_leaf) {
    constexpr int slot_side = Side == upper_side ? lower_side : leaf_side;
    constexpr int slots_per_side = Side / slot_side, last = slots_per_side - 1;
    constexpr Tiling slots{Index3::all(slot_side)};
    const Box cells = slots.cells_of(box);
    for (int x = cells.min.x; x <= cells.max.x; ++x)
        for (int y = cells.min.y; y <= cells.max.y; ++y)
            for (int z = cells.min.z; z <= cells.max.z; ++z) {
                const auto slot = unsigned(((x & last) * slots_per_side + (y & last)) * slots_per_side + (z & last));
                const Box voxels = slots.voxels_of(Index3{x, y, z});
                bool go_on = true;
                if (!node.has_child(slot)) go_on = on_tile(voxels, node.tile(slot));
                else if constexpr (Side == upper_side)
                    go_on = walk_node<lower_side>(node.lower(slot), voxels & box, on_tile, on_leaf);
                else go_on = on_leaf(voxels, node.leaf(slot, slot + unsigned(cells.max.z - z)));
                if (!go_on) return false;
            }
    return true;
}

/// Sets the samples that a block has of a tile. `Block::fill` takes a double, which cannot hold every 64-bit integer.
template <class Sample>
void copy_tile(const Box& voxels, Sample value, Block& block) {
    if constexpr (std::is_same_v<Sample, bool>) {
        block.fill(voxels, value ? 1 : 0);
    } else {
        const Box box = voxels & block.box();
        if (box == block.box()) {
            std::fill_n(reinterpret_cast<Sample*>(block.writable_bytes().data()), box.count(), value);
            return;
        }
        const int begin = box.min.x - block.box().min.x, count = box.size().x;
        for_each_row(box,
                     [&](int y, int z) { std::fill_n(block.writable_row<Sample>(y, z).data() + begin, count, value); });
    }
}

/// Sets the samples that a block has of a leaf. This transposes them: a leaf has z fastest, and a block has x fastest.
template <class Sample>
void copy_leaf(const Box& voxels, const std::conditional_t<std::is_same_v<Sample, bool>, Word, Sample>* leaf,
               Block& block) {
    constexpr int x_stride = leaf_side * leaf_side;
    const Box box = voxels & block.box();
    const int begin = box.min.x - block.box().min.x, count = box.size().x;
    for_each_row(box, [&](int y, int z) {
        const Index3 first = Index3{box.min.x, y, z} - voxels.min;
        const int offset_in_slice = first.y * leaf_side + first.z;
        if constexpr (std::is_same_v<Sample, bool>) {
            // Each word of the leaf holds the 64 voxels that have one x.
            std::array<Word, 2> row{};
            for (int x = 0; x < count; ++x) row[0] |= (leaf[first.x + x] >> offset_in_slice & 1) << x;
            copy_bits(row.data(), 0, block.writable_bits(y, z), begin, count);
        } else {
            const Sample* source = leaf + first.x * x_stride + offset_in_slice;
            Sample* target = block.writable_row<Sample>(y, z).data() + begin;
            const auto copy_row = [&](int length) {
                for (int x = 0; x < length; ++x, source += x_stride) target[x] = *source;
            };
            // Most rows are whole, and the compiler unrolls the loop where its length is a constant.
            if (count == leaf_side) copy_row(leaf_side);
            else copy_row(count);
        }
    });
}

/// Swaps x and z in the bits of a leaf, which turns OpenVDB's order into that of a sparse block, and back.
inline LeafBits transposed_bits(const Word* leaf) {
    // Both orders have a byte for each y, so the bits of one x and one z move together, one in each byte.
    constexpr Word lowest_bits = 0x0101010101010101;
    LeafBits words{};
    for (std::size_t z = 0; z < leaf_side; ++z)
        for (std::size_t x = 0; x < leaf_side; ++x) words[z] |= (leaf[x] >> z & lowest_bits) << x;
    return words;
}

/// Calls `visit(in_block, in_tree)` with the number of each voxel of a leaf in a sparse block and in a tree.
template <class Visit>
void for_each_transposed(const Visit& visit) {
    constexpr std::size_t side = leaf_side;
    for (std::size_t y = 0; y < side; ++y)
        for (std::size_t z = 0; z < side; ++z)
            for (std::size_t x = 0; x < side; ++x) visit((z * side + y) * side + x, (x * side + y) * side + z);
}

/// Gives a sparse block the samples of a leaf. This transposes them too.
template <class Sample>
void set_leaf(const Box& voxels, const std::conditional_t<std::is_same_v<Sample, bool>, Word, Sample>* leaf,
              SparseBlock& block) {
    const Index3 cell = SparseBlock::tiling.cell_of(voxels.min);
    if constexpr (std::is_same_v<Sample, bool>) {
        block.set_leaf(cell, transposed_bits(leaf).data());
    } else {
        std::array<Sample, SparseBlock::leaf_voxels> samples;
        for_each_transposed([&](std::size_t in_block, std::size_t in_tree) { samples[in_block] = leaf[in_tree]; });
        block.set_leaf(cell, samples.data());
    }
}

/// Compares two numbers, and takes NaN for itself.
template <class Number>
bool is_alike(Number a, Number b) {
    if constexpr (std::is_floating_point_v<Number>) return a == b || (std::isnan(a) && std::isnan(b));
    else return a == b;
}

/// Tells whether a double holds a sample exactly.
template <class Sample>
bool is_exact_as_double(Sample sample) {
    return std::is_floating_point_v<Sample> || std::abs(double(sample)) < 0x1p53;
}

} // namespace detail

/// Returns the box of those slots of an upper node for which `is_occupied(slot)` holds.
template <class IsOccupied>
Box occupied_slots(Index3 origin, const IsOccupied& is_occupied) {
    constexpr int side = upper_side / lower_side;
    Box occupied;
    for (int slot = 0; slot < side * side * side; ++slot) {
        if (!is_occupied(unsigned(slot))) continue;
        const Index3 cell{slot / side / side, slot / side % side, slot % side};
        occupied = occupied | Box::of_size(Index3::all(lower_side), origin + cell * lower_side);
    }
    return occupied;
}

/// Calls `on_tile(voxels, value)` for each tile and `on_leaf(voxels, leaf)` for each leaf that overlaps a box. `voxels`
/// is the whole tile or leaf. Tiles of the background may be left out. Stops and returns false as soon as a call
/// returns false.
template <class Tree, class OnTile, class OnLeaf>
bool walk_tree(const Tree& tree, const Box& box, const OnTile& on_tile, const OnLeaf& on_leaf) {
    const auto& entries = tree.root_entries();
    auto entry = std::partition_point(entries.begin(), entries.end(),
                                      [&](const auto& one) { return one.voxels().max.x < box.min.x; });
    for (; entry != entries.end() && entry->origin.x <= box.max.x; ++entry) {
        const Box overlap = entry->occupied.value_or(entry->voxels()) & box;
        if (overlap.empty()) continue;
        const bool go_on = entry->node
                               ? detail::walk_node<upper_side>(tree.upper(*entry->node), overlap, on_tile, on_leaf)
                               : on_tile(entry->voxels(), entry->tile);
        if (!go_on) return false;
    }
    return true;
}

/// Returns the one value of a box that meets no leaf and lies in tiles and background of that value. It returns nothing
/// for an integer that a double may not hold exactly. The box must not be empty. In a tree of vectors, `number_in`
/// picks the component that counts.
template <class Tree, class Pick = std::identity>
std::optional<double> uniform_in_tree(const Tree& tree, const Box& box, const Pick& number_in = {}) {
    using Sample = typename Tree::Sample;
    std::optional<std::remove_cvref_t<std::invoke_result_t<Pick, Sample>>> common;
    const auto agrees = [&](Sample sample) {
        const auto value = number_in(sample);
        const bool same = detail::is_alike(common.value_or(value), value);
        common = value;
        return same;
    };
    std::int64_t covered = 0;
    const auto on_tile = [&](const Box& voxels, Sample value) {
        covered += (voxels & box).count();
        return agrees(value);
    };
    if (!walk_tree(tree, box, on_tile, [](const Box&, const auto&) { return false; })) return std::nullopt;
    if (covered < box.count() && !agrees(tree.background())) return std::nullopt;
    return detail::is_exact_as_double(*common) ? std::optional(double(*common)) : std::nullopt;
}

/// Returns the samples of a box, which must not be empty. The block is uniform where `uniform_in_tree` has an answer.
template <class Tree>
Block read_tree(const Tree& tree, const Box& box) {
    using Sample = typename Tree::Sample;
    if (const auto value = uniform_in_tree(tree, box)) return Block::filled(box, block_type_of<Tree>(), *value);
    Block block(box, block_type_of<Tree>());
    const Sample background = tree.background();
    detail::copy_tile(box, background, block);
    auto load = tree.leaf_loader();
    const auto on_tile = [&](const Box& voxels, Sample value) {
        if (!detail::is_alike(value, background)) detail::copy_tile(voxels, value, block);
        return true;
    };
    const auto on_leaf = [&](const Box& voxels, const auto& leaf) {
        detail::copy_leaf<Sample>(voxels, load(leaf), block);
        return true;
    };
    walk_tree(tree, box, on_tile, on_leaf);
    return block;
}

/// Does the same as `read_tree`, but stores only the tree's leaves. The block is whole if they fill most of the box.
template <class Tree>
SparseBlock read_tree_leaves(const Tree& tree, const Box& box) {
    using Sample = typename Tree::Sample;
    std::int64_t leaves = 0;
    const bool all_exact = detail::is_exact_as_double(tree.background()) &&
                           walk_tree(
                               tree, box, [](const Box&, Sample value) { return detail::is_exact_as_double(value); },
                               [&](const Box&, const auto&) { return ++leaves > 0; });
    if (!all_exact || 3 * leaves * SparseBlock::leaf_voxels > 2 * box.count()) return SparseBlock(read_tree(tree, box));

    SparseBlock block(box, block_type_of<Tree>(), double(tree.background()));
    block.reserve(std::size_t(leaves));
    auto load = tree.leaf_loader();
    const auto on_tile = [&](const Box& voxels, Sample value) {
        if (!detail::is_alike(value, tree.background())) block.fill(voxels, double(value));
        return true;
    };
    const auto on_leaf = [&](const Box& voxels, const auto& leaf) {
        detail::set_leaf<Sample>(voxels, load(leaf), block);
        return true;
    };
    walk_tree(tree, box, on_tile, on_leaf);
    return block;
}

} // namespace voxflow

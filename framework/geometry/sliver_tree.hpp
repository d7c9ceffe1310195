#pragma once

#include <voxflow/geometry/predicates.hpp>

#include <array>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

/// A *sliver* is a long, thin triangle, such as those of a finely divided cylinder. It would pass through many cells of
/// a grid, and its box holds many of its neighbours. So slivers are kept in a tree whose bounds run along them, where
/// each is listed once, and a search takes about as many steps as the tree is deep.
///
/// The tree is a run of words, so that it can stand among the lists of a `ColumnGrid`. Each node is followed by its
/// triangles if it is a leaf, and else by its two subtrees.
namespace voxflow::geometry {

/// This is a triangle as it is seen along an axis.
using FlatTriangle = std::array<Vec2, 3>;

struct Sliver {
    /// The first two corners are the ends of the longest side, the lesser one first.
    FlatTriangle corners;
    std::uint32_t triangle;

    Sliver(const FlatTriangle& flat, std::uint32_t number);

    /// Tells whether the triangle is thin enough to deserve the name.
    bool is_thin() const;
};

/// A strip is the part of the plane between two parallel lines.
struct Strip {
    Vec2 normal;
    double low, high;

    double height_of(Vec2 point) const { return normal.x * point.x + normal.y * point.y; }
    bool holds(Vec2 point) const { return height_of(point) >= low && height_of(point) <= high; }
};

struct SliverNode {
    /// All triangles of the subtree lie within each of these.
    std::array<Strip, 3> strips;
    /// The subtree takes this many words, and this many triangles follow the node itself.
    std::size_t words, triangle_count;
};

constexpr std::size_t words_of_node = sizeof(SliverNode) / sizeof(std::uint32_t);

/// Appends the tree of one or more slivers to `words`, and changes their order.
void append_sliver_tree(std::span<Sliver> slivers, std::vector<std::uint32_t>& words);

/// Calls `visit(triangles)` for each leaf of a tree whose triangles may touch the point.
template <class Visit>
void for_each_leaf_at(const std::uint32_t* tree, Vec2 point, Visit&& visit) {
    const auto node_at = [](const std::uint32_t* words) {
        SliverNode node;
        std::memcpy(static_cast<void*>(&node), words, sizeof node);
        return node;
    };
    for (const std::uint32_t* end = tree + node_at(tree).words; tree < end;) {
        const SliverNode node = node_at(tree);
        if (!node.strips[0].holds(point) || !node.strips[1].holds(point) || !node.strips[2].holds(point)) {
            tree += node.words;
            continue;
        }
        if (node.triangle_count > 0) visit(std::span(tree + words_of_node, node.triangle_count));
        tree += words_of_node + node.triangle_count;
    }
}

} // namespace voxflow::geometry

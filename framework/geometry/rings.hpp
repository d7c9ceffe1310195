#pragma once

#include <voxflow/geometry/triangulation.hpp>

/// This header declares the three steps of `triangulate_rings`, in the order in which they run.
namespace voxflow::geometry {

/// Holds rings as doubly linked lists over their points.
struct Rings {
    static constexpr std::size_t gone = SIZE_MAX;

    std::span<const Vec2> points;
    /// These are the neighbours of each point. `next` is `gone` for a point that has been taken out.
    std::vector<std::size_t> next = {}, previous = {};
    /// This lists the remaining points, sorted by x and then by y.
    std::vector<std::size_t> order = {};

    /// Returns 1 if the ring turns left at a point, -1 if it turns right, and 0 if it does not turn.
    int turn_at(std::size_t point) const {
        return orientation(points[previous[point]], points[point], points[next[point]]);
    }
};

/// Links the rings such that no side has zero length or doubles back, and the wedges at a shared position do not
/// overlap. Adds the flat triangles that make up for the changes.
Rings untangled_rings(std::span<const Vec2> points, std::span<const std::size_t> ring_starts,
                      std::vector<CornerTriangle>& triangles);

/// Adds triangles that fill the region on the left of untangled rings.
void sweep_rings(const Rings& rings, std::vector<CornerTriangle>& triangles);

/// Flips inner edges while that fattens their triangles, up to a number of flips that grows as n log n.
void flip_towards_delaunay(std::span<const Vec2> points, std::span<CornerTriangle> triangles);

} // namespace voxflow::geometry

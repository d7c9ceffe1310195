#pragma once

#include "volume/solids/triangle.hpp"

#include <vector>

namespace voxflow::plugins::volume {

using Polygon = std::vector<Vec3>;

inline void add_fan(const Polygon& polygon, std::vector<Triangle>& skin) {
    for (std::size_t corner = 2; corner < polygon.size(); ++corner)
        skin.push_back({polygon[0], polygon[corner - 1], polygon[corner]});
}

/// Returns the part of a convex polygon that has the `kept` corners. `cut(from, to)` gives the point at which that part
/// ends on the side from a kept corner to one that is not.
template <class Cut>
Polygon part_of(const Polygon& polygon, const std::vector<bool>& kept, Cut cut) {
    Polygon part;
    for (std::size_t corner = 0; corner < polygon.size(); ++corner) {
        const std::size_t next = (corner + 1) % polygon.size();
        if (kept[corner]) part.push_back(polygon[corner]);
        if (kept[corner] != kept[next]) part.push_back(kept[corner] ? cut(corner, next) : cut(next, corner));
    }
    return part;
}

/// Returns the part of a convex polygon whose `height(corner)`, which must be linear, is below a level, or else the
/// rest.
template <class Height>
Polygon part_beside(const Polygon& polygon, Height height, double level, bool below) {
    std::vector<bool> kept;
    for (const Vec3 corner : polygon) kept.push_back((height(corner) < level) == below);
    return part_of(polygon, kept, [&](std::size_t from, std::size_t to) {
        const double start = height(polygon[from]);
        return polygon[from] + (polygon[to] - polygon[from]) * ((level - start) / (height(polygon[to]) - start));
    });
}

} // namespace voxflow::plugins::volume

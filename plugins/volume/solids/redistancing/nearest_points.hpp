#pragma once

#include "volume/solids/point.hpp"

#include <voxflow/core/affine.hpp>

#include <array>
#include <vector>

// These are the steps of a search for the nearest point of each voxel of a cell. The search halves the cell again and
// again, and drops the points that can no longer be the nearest to any voxel (Kanungo et al., "An Efficient k-Means
// Clustering Algorithm", 2002). Positions may count from any origin, as long as all use the same.
namespace voxflow::plugins::volume {

/// Holds points with one array for each coordinate, as SIMD wants them. Only the first `count` entries are points.
struct Candidates {
    static constexpr std::size_t widest_vector = 8;

    std::vector<float> x, y, z;
    std::size_t count = 0;

    void assign(const std::vector<Point>& points);
    /// Makes the arrays long enough for `size` points and one whole vector after them.
    void make_room(std::size_t size);
    Point operator[](std::size_t index) const { return {x[index], y[index], z[index]}; }
};

/// Returns the index of the point that is nearest to `place`. There must be at least one point.
std::size_t nearest_to(const Candidates& points, Point place);

/// Puts in `kept` the points that are within `reach` of a box, and that are at least as near as `rival` to some place
/// in it. The box is given by its centre and half its size.
void keep_contenders(const Candidates& points, Point centre, Point half_size, Point rival, float reach,
                     Candidates& kept);

/// The search stops halving at a cell of 4 × 4 × 4 voxels, and compares each of them with every point that is left.
struct SmallestCell {
    static constexpr int side = 4;
    using Values = std::array<float, std::size_t{side} * side * side>;

    /// These are the positions of the voxels relative to the first, with x fastest.
    Values x, y, z;

    explicit SmallestCell(const Affine& frame);
    /// Returns the distance from each voxel to its nearest point, for the cell whose first voxel is at `origin`. The
    /// distances are infinite if there is no point.
    Values distances(Point origin, const Candidates& points) const;
};

} // namespace voxflow::plugins::volume

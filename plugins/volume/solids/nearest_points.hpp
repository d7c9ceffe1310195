#pragma once

#include "volume/solids/surface_points.hpp"

/// The search for the nearest point of each voxel of a cell, by halving the cell and dropping the points that can no
/// longer win (Kanungo et al., "An Efficient k-Means Clustering Algorithm", 2002). Positions count from any origin.
namespace voxflow::plugins::volume {

/// Points with one array for each coordinate.
struct Candidates {
    static constexpr std::size_t widest_vector = 8;

    std::vector<float> x, y, z;
    std::size_t count = 0;

    void assign(const std::vector<Point>& points);
    void make_room(std::size_t size);
    Point operator[](std::size_t index) const { return {x[index], y[index], z[index]}; }
};

/// The position of the point that is nearest to `place`; there must be one.
std::size_t nearest_to(const Candidates& points, Point place);

/// Keeps the points that are within `reach` of a box and somewhere in it at least as near as `rival`.
void keep_contenders(const Candidates& points, Point centre, Point half_size, Point rival, float reach,
                     Candidates& kept);

/// The smallest cell: 4 × 4 × 4 voxels, x fastest.
struct Leaf {
    static constexpr int side = 4;
    using Values = std::array<float, std::size_t{side} * side * side>;

    Values x, y, z; ///< from the first voxel

    explicit Leaf(const Affine& frame);
    /// From each voxel of the leaf at `origin` to its nearest point; infinite if there is none.
    Values distances(Point origin, const Candidates& points) const;
};

} // namespace voxflow::plugins::volume

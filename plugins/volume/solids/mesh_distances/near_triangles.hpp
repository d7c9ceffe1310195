#pragma once

#include "volume/solids/box_tree.hpp"
#include "volume/solids/mesh_distances/triangle_band.hpp"

#include <functional>

namespace voxflow::plugins::volume {

/// Lists the triangles that are within some reach of each cell, and measures the distances to them. Its time and memory
/// follow the cells that have any.
class NearTriangles {
public:
    /// The triangles are in index space, and `reach` is in voxels. Throws if the lists would not fit in memory.
    NearTriangles(std::vector<Triangle> triangles, double reach);

    /// Returns false only if no voxel of a box is within reach of a triangle.
    bool reach_into(const Box& box) const { return regions_.overlaps(box); }

    /// Visits the distances of regions that hold all those voxels of a box that are within reach of a triangle. The
    /// regions are cut between leaves, and do not overlap.
    void for_each_region(const Box& box, const std::function<void(const SquaredDistances&)>& visit) const;

private:
    std::vector<Triangle> triangles_;
    double reach_;
    /// Each cell that has triangles has one item, with its number and the leaves that they may reach.
    BoxTree regions_;
    std::vector<std::vector<std::uint32_t>> triangles_of_cell_;
};

} // namespace voxflow::plugins::volume

#pragma once

#include <voxflow/mesh/mesh_data.hpp>

/// Sorts points into the voxels of a point grid. Voxel 0, 0, 0 has its centre at the origin, and points whose positions
/// are not finite are passed over.
namespace voxflow::plugins::vdb {

/// Returns the least power of two at which the voxels that have points have about eight or more each, and which
/// OpenVDB can hold.
double voxel_size_for_points(std::span<const Vec3> positions);

struct PointInVoxel {
    Index3 leaf_origin;
    /// This is the number of the voxel in its leaf, with z fastest.
    std::uint32_t voxel = 0;
    VertexIndex vertex = 0;
};

/// Returns the points leaf by leaf and voxel by voxel. Those of one voxel keep their order.
std::vector<PointInVoxel> points_by_voxel(std::span<const Vec3> positions, double voxel_size);

} // namespace voxflow::plugins::vdb

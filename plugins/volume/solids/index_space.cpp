#include "volume/solids/index_space.hpp"

#include <voxflow/geometry/triangulation.hpp>

namespace voxflow::plugins::volume {
namespace {

/// Converts a coordinate to index space. One that misses a voxel's centre only by rounding is put on it: a wall at 0.35
/// is meant to pass through the centres of voxels of 0.1.
double in_voxels(double coordinate, double voxel_size) {
    const double steps = coordinate / voxel_size, index = steps - 0.5, whole = std::rint(index);
    return std::abs(index - whole) <= 0x1p-50 * std::abs(steps) ? whole : index;
}

} // namespace

MeshData in_index_space(const MeshData& mesh, double voxel_size) {
    MeshData result;
    result.points.reserve(mesh.points.size());
    for (const Vec3 point : mesh.points)
        result.points.push_back(
            {in_voxels(point.x, voxel_size), in_voxels(point.y, voxel_size), in_voxels(point.z, voxel_size)});
    if (mesh.corners.size() == 3 * mesh.face_count()) {
        result.corners = mesh.corners;
        return result;
    }
    for_each_triangle(mesh, [&](std::size_t /*face*/, const CornerTriangle& corners) {
        for (const std::size_t corner : corners) result.corners.push_back(mesh.corners[corner]);
    });
    return result;
}

} // namespace voxflow::plugins::volume

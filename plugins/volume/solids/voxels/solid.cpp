#include "volume/solids/voxels/solid.hpp"

#include <voxflow/core/error.hpp>
#include <voxflow/geometry/topology.hpp>

namespace voxflow::plugins::volume {
namespace {

/// Converts a coordinate to index space. One that misses a voxel's centre only by rounding is put on it: a wall at 0.35
/// is meant to pass through the centres of voxels of 0.1.
double in_voxels(double coordinate, double voxel_size) {
    const double steps = coordinate / voxel_size, index = steps - 0.5, whole = std::rint(index);
    return std::abs(index - whole) <= 0x1p-50 * std::abs(steps) ? whole : index;
}

} // namespace

Solid::Solid(const MeshData& mesh, double voxel_size) {
    if (mesh.face_count() == 0 && !mesh.points.empty()) throw Error("the mesh has points but no faces, so no inside");
    mesh_.points.reserve(mesh.points.size());
    for (const Vec3 point : mesh.points)
        mesh_.points.push_back(
            {in_voxels(point.x, voxel_size), in_voxels(point.y, voxel_size), in_voxels(point.z, voxel_size)});
    if (mesh.corners.size() == 3 * mesh.face_count()) {
        mesh_.corners = mesh.corners;
    } else {
        for_each_triangle(mesh, [&](std::size_t /*face*/, const CornerTriangle& corners) {
            for (const std::size_t corner : corners) mesh_.corners.push_back(mesh.corners[corner]);
        });
    }
    own_triangle_count_ = mesh_.face_count();

    Extent extent;
    for (const VertexIndex vertex : mesh_.corners) extent.add(mesh_.points[vertex]);
    if (extent.empty()) {
        extent.add(Vec3{});
        warning_ = "the mesh is empty, and so is the volume";
    }
    const auto up = [](Vec3 point) { return Vec3{std::ceil(point.x), std::ceil(point.y), std::ceil(point.z)}; };
    lattice_ = {checked_bounds(up(extent.max) - up(extent.min) + Vec3::all(2), up(extent.min) - Vec3::all(1)),
                Affine::scaled(Vec3::all(voxel_size), Vec3::all(voxel_size / 2))};
    lattice_.validate();
    if (!is_closed(mesh_)) shut_gaps();
    triangles_.emplace(mesh_);
}

void Solid::shut_gaps() {
    const std::vector<VertexIndex> kept = weld_points(mesh_.points, 0);
    for (VertexIndex& corner : mesh_.corners) corner = kept[corner];
    const std::vector<std::size_t> sides = unmatched_sides(mesh_);
    if (sides.empty()) {
        warning_ = "the mesh is not closed, but has no gap either, so its inside is still exact";
        return;
    }
    warning_ = fmt::format(
        "the mesh is not closed ({} open or misdirected edges), so inside is judged by the generalised winding number",
        sides.size());
    gaps_ = std::make_unique<Gaps>(mesh_, sides);
    mesh_.corners.insert(mesh_.corners.end(), gaps_->cap_corners().begin(), gaps_->cap_corners().end());
}

} // namespace voxflow::plugins::volume

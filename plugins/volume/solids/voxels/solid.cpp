#include "volume/solids/voxels/solid.hpp"

#include "volume/solids/index_space.hpp"
#include "volume/solids/size_limits.hpp"

#include <voxflow/geometry/topology.hpp>

namespace voxflow::plugins::volume {

Solid::Solid(const MeshData& mesh, double voxel_size) : mesh_(in_index_space(mesh, voxel_size)) {
    if (mesh.face_count() == 0 && !mesh.points.empty()) throw Error("the mesh has points but no faces, so no inside");
    own_triangle_count_ = mesh_.face_count();

    Extent extent;
    for (const VertexIndex vertex : mesh_.corners) extent.add(mesh_.points[vertex]);
    if (extent.empty()) {
        extent.add(Vec3{});
        warning_ = "the mesh is empty, and so is the volume";
    }
    const auto up = [](Vec3 point) { return Vec3{std::ceil(point.x), std::ceil(point.y), std::ceil(point.z)}; };
    const Box bounds = with_remedy(coarser_voxels, [&] {
        return checked_bounds(up(extent.max) - up(extent.min) + Vec3::all(2), up(extent.min) - Vec3::all(1));
    });
    lattice_ = {bounds, map_of_mesh_voxels(voxel_size)};
    lattice_.validate();
    if (!is_closed(mesh_)) shut_gaps();
    shadows_ = shadows_of_all(triangles_.emplace(mesh_));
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

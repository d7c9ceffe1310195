#include "io/mesh_formats/weld_seams.hpp"

#include <voxflow/geometry/mesh_builder.hpp>
#include <voxflow/geometry/topology.hpp>

#include <numeric>

namespace voxflow::plugins::io {
namespace {

/// Returns the triangles with each vertex replaced by the one that `kept` names for it, which is never a later one.
MeshData joined(const MeshData& mesh, std::vector<VertexIndex> kept) {
    MeshBuilder builder(mesh);
    for (std::size_t vertex = 0; vertex < kept.size(); ++vertex)
        kept[vertex] = kept[vertex] == vertex ? builder.copy_vertex(vertex) : kept[kept[vertex]];
    for (std::size_t face = 0; face < mesh.face_count(); ++face) {
        const VertexIndex a = kept[mesh.face(face)[0]], b = kept[mesh.face(face)[1]], c = kept[mesh.face(face)[2]];
        if (a != b && b != c && c != a) builder.copy_face(face, [&](VertexIndex vertex) { return kept[vertex]; });
    }
    return std::move(builder).finish();
}

} // namespace

MeshData welded(MeshData mesh) {
    mesh = joined(mesh, weld_points(mesh.points, 0));
    const std::vector<std::size_t> open = unmatched_sides(mesh);
    if (open.empty()) return mesh;

    // The second attempt joins vertices of open edges that are a few float steps apart.
    std::vector<VertexIndex> rim;
    for (const std::size_t side : open) rim.push_back(mesh.corners[side]);
    std::ranges::sort(rim);
    std::vector<Vec3> positions;
    double farthest = 0;
    for (const VertexIndex vertex : rim) positions.push_back(mesh.points[vertex]);
    for (const Vec3& point : mesh.points) farthest = std::max(farthest, length(point));
    std::vector<VertexIndex> kept(mesh.points.size());
    std::iota(kept.begin(), kept.end(), 0U);
    const std::vector<VertexIndex> near =
        weld_points(positions, 4 * farthest * double(std::numeric_limits<float>::epsilon()));
    for (std::size_t index = 0; index < rim.size(); ++index) kept[rim[index]] = rim[near[index]];

    // Far from the origin a float's step can exceed true edges. Joining those would close nothing, but collapse faces.
    MeshData closer = joined(mesh, kept);
    const std::size_t collapsed = mesh.face_count() - closer.face_count();
    return unmatched_sides(closer).size() + 3 * collapsed < open.size() ? closer : mesh;
}

} // namespace voxflow::plugins::io

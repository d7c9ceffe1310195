#include <voxflow/core/error.hpp>
#include <voxflow/geometry/triangles.hpp>

namespace voxflow {

Triangles::Triangles(const MeshData& mesh) : mesh_(mesh) {
    if (size() > UINT32_MAX)
        throw Error("a mesh of {} triangles is past the limit of {} for searching", size(), UINT32_MAX);
    for (const VertexIndex vertex : mesh.corners) extent_.add(mesh.points[vertex]);
    if (size() == mesh.face_count()) return;
    for_each_triangle(mesh, [&](std::size_t face, const CornerTriangle& corners) {
        corners_.push_back(corners);
        faces_.push_back(face);
    });
}

} // namespace voxflow

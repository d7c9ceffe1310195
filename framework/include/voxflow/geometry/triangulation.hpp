#pragma once

#include <voxflow/geometry/predicates.hpp>
#include <voxflow/mesh/mesh_data.hpp>

#include <array>

namespace voxflow {

/// A corner triangle is three positions in a list of corners.
using CornerTriangle = std::array<std::size_t, 3>;

/// Triangulates the region on the left of closed rings: outlines run counter-clockwise and holes clockwise, nested to
/// any depth. `ring_starts` has the position of each ring's first point, and then the number of points. Rings may
/// touch, and points may coincide or lie on a line. The time grows about as n log n: there is one sweep (Hertel and
/// Mehlhorn, 1983), and then edges are flipped towards the Delaunay triangulation.
///
/// Whatever the geometry, crossing rings included, each side of a ring is a side of one triangle and all other sides
/// cancel in pairs. Triangles without area appear only where coinciding points need them.
std::vector<CornerTriangle> triangulate_rings(std::span<const Vec2> points, std::span<const std::size_t> ring_starts);

/// Returns a vector along a polygon's normal whose length is twice its area.
Vec3 area_vector(std::span<const Vec3> points, std::span<const VertexIndex> face);

/// Returns the axis along which a vector is longest.
inline int main_axis(Vec3 vector) {
    const Vec3 size = highest(vector, -vector);
    return size.z >= size.x && size.z >= size.y ? 2 : size.y >= size.x ? 1 : 0;
}

/// Returns two unit vectors that make a right-handed frame with the unit vector `normal`.
std::array<Vec3, 2> tangents_of(Vec3 normal);

/// Triangulates rings of a mesh's vertices that lie in a plane, as the other `triangulate_rings` does, seen from where
/// `normal` points. The triangles are positions in `corners`; those that would use a vertex twice are left out.
std::vector<CornerTriangle> triangulate_rings(std::span<const Vec3> points, std::span<const VertexIndex> corners,
                                              std::span<const std::size_t> ring_starts, Vec3 normal);

/// Returns a point without the coordinate along which `normal` is longest. What runs counter-clockwise round the normal
/// still runs counter-clockwise in the result.
inline Vec2 seen_from(Vec3 normal, Vec3 point) {
    const int axis = main_axis(normal);
    const Vec2 seen = seen_along(axis, point);
    return normal[axis] > 0 ? seen : Vec2{seen.y, seen.x};
}

/// Appends the n - 2 triangles of a face, which may be concave or warped, as positions within the face.
void triangulate_face(std::span<const Vec3> points, std::span<const VertexIndex> face,
                      std::vector<CornerTriangle>& triangles);

/// Calls `visit(face, triangle)` for the triangles of the faces from `begin` to before `end`, given as positions in
/// `mesh.corners`.
template <class Visit>
void for_each_triangle(const MeshData& mesh, Visit&& visit, std::size_t begin = 0, std::size_t end = SIZE_MAX) {
    std::vector<CornerTriangle> triangles;
    for (std::size_t face = begin; face < std::min(end, mesh.face_count()); ++face) {
        const std::size_t first = mesh.first_corner(face);
        if (mesh.first_corner(face + 1) == first + 3) {
            visit(face, CornerTriangle{first, first + 1, first + 2});
            continue;
        }
        triangles.clear();
        triangulate_face(mesh.points, mesh.face(face), triangles);
        for (const CornerTriangle& one : triangles)
            visit(face, CornerTriangle{first + one[0], first + one[1], first + one[2]});
    }
}

} // namespace voxflow

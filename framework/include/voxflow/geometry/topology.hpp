#pragma once

#include <voxflow/mesh/mesh_data.hpp>

#include <functional>

/// This header tells how the faces of a mesh hang together. A *side* leads from a corner to the next corner of its
/// face, and has the number of the corner that it leaves. An *edge* is a pair of vertices, and has a side of each face
/// at it.
namespace voxflow {

/// Calls `visit(side, from, to)` for each side of each face.
template <class Visit>
void for_each_side(const MeshData& mesh, Visit&& visit) {
    for (std::size_t face = 0, faces = mesh.face_count(); face < faces; ++face) {
        const std::size_t first = mesh.first_corner(face), end = mesh.first_corner(face + 1);
        for (std::size_t side = first; side < end; ++side)
            visit(side, mesh.corners[side], mesh.corners[side + 1 < end ? side + 1 : first]);
    }
}

/// Calls `visit(sides)` for each edge, with the sides that lie on it, in either direction, in rising order.
void for_each_edge(const MeshData& mesh, const std::function<void(std::span<const std::size_t> sides)>& visit);

/// Returns whether each edge has two faces, which run along it in opposite directions.
bool is_closed(const MeshData& mesh);

/// Returns the sides that no side running the other way along their edge cancels. A mesh without any bounds a solid.
std::vector<std::size_t> unmatched_sides(const MeshData& mesh);

/// Steps between the sides of a mesh.
class HalfEdges {
public:
    static constexpr std::size_t none = SIZE_MAX;

    /// The mesh must outlive this object.
    explicit HalfEdges(const MeshData& mesh);

    std::size_t face(std::size_t side) const { return face_of_[side]; }
    std::size_t next(std::size_t side) const {
        return side + 1 < mesh_.first_corner(face(side) + 1) ? side + 1 : mesh_.first_corner(face(side));
    }
    std::size_t previous(std::size_t side) const {
        return side > mesh_.first_corner(face(side)) ? side - 1 : mesh_.first_corner(face(side) + 1) - 1;
    }
    /// Returns the side that runs the other way along the same edge, or `none` unless the edge has just these two
    /// sides.
    std::size_t opposite(std::size_t side) const { return opposite_[side]; }
    VertexIndex from(std::size_t side) const { return mesh_.corners[side]; }
    VertexIndex to(std::size_t side) const { return mesh_.corners[next(side)]; }

    /// Returns the angle of the face at this corner, which may be up to 2π. `normal` is the face's unit normal.
    double angle(std::size_t corner, Vec3 normal) const;

private:
    const MeshData& mesh_;
    std::vector<std::size_t> face_of_, opposite_;
};

/// Returns whether the faces enclose a negative volume.
bool is_inside_out(const MeshData& mesh);

/// Returns the unit normal of each face, or a zero vector for a face without area.
std::vector<Vec3> face_normals(const MeshData& mesh);

/// Returns whether the angle between two unit normals exceeds `degrees` by more than the rounding of floats.
inline bool is_sharper(Vec3 a, Vec3 b, double degrees) {
    return std::atan2(length(cross(a, b)), dot(a, b)) > degrees * (std::numbers::pi / 180) + 1e-5;
}

/// Returns for each point the one that stands for it. That is the first earlier point within `tolerance` that stands
/// for itself, or the point itself if there is none.
std::vector<VertexIndex> weld_points(std::span<const Vec3> points, double tolerance);

} // namespace voxflow

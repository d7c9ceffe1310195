#pragma once

#include <voxflow/geometry/mesh_builder.hpp>

#include <span>

namespace voxflow::plugins::slicer {

struct Plane {
    Vec3 origin, normal; ///< The normal has length one.
    double tolerance;    ///< Lengths up to this count as rounding errors.
};

/// Sorts a mesh's faces to the two sides of a plane, and cuts those that cross it into polygons. The points where edges
/// cross the plane are numbered after the mesh's vertices.
class Cut {
public:
    /// A polygon is a face of the mesh, or a part of one, that touches the plane and lies on one side of it.
    struct Polygon {
        std::size_t face;
        std::vector<VertexIndex> vertices = {};
        std::vector<Origin> origins = {}; ///< Each corner has its origin among the mesh's corners.
    };

    /// A half is what lies on one side. The faces that are clear of the plane are copied as they are, so only the
    /// others become polygons.
    struct Half {
        int side; ///< The side is -1 below the plane and 1 above it.
        std::vector<Polygon> polygons = {};
        /// These vertices lay within a wall that has been simplified.
        std::vector<VertexIndex> dropped = {};
        /// This is set if the polygons may have new edges between vertices that are clear of the plane.
        bool has_new_diagonals = false;
        /// The faces that are clear of the plane have this many corners in all.
        std::size_t clear_corners = 0;
    };

    /// The mesh must outlive the cut.
    Cut(const MeshData& mesh, const Plane& plane);

    const MeshData& mesh() const { return mesh_; }
    const Plane& plane() const { return plane_; }
    Half& half(int side) { return halves_[side < 0 ? 0 : 1]; }

    std::size_t vertex_count() const { return sides_.size() + crossings_.size(); }
    /// Returns -1 for a vertex below the plane, 1 for one above it, and 0 for one in it.
    int side_of(VertexIndex vertex) const { return vertex < sides_.size() ? sides_[vertex] : 0; }
    Vec3 position(VertexIndex vertex) const {
        return vertex < sides_.size() ? mesh_.points[vertex] : crossings_[vertex - sides_.size()].point;
    }
    /// Returns a vertex's origin among the vertices of the mesh.
    Origin origin_of(VertexIndex vertex) const {
        return vertex < sides_.size() ? Origin::at(vertex) : crossings_[vertex - sides_.size()].origin;
    }
    /// Returns -1 or 1 for a face that is clear of the plane, and 0 for any other.
    int side_of_face(std::size_t face) const { return face_sides_[face]; }

private:
    struct Crossing {
        Vec3 point;
        Origin origin;
    };
    class Splitter;

    const MeshData& mesh_;
    Plane plane_;
    std::vector<std::int8_t> sides_, face_sides_;
    std::vector<Crossing> crossings_;
    std::array<Half, 2> halves_{{{-1}, {1}}};
};

} // namespace voxflow::plugins::slicer

#pragma once

#include <voxflow/geometry/mesh_builder.hpp>

#include <span>

namespace voxflow::plugins::slicer {

struct Plane {
    Vec3 origin, normal; ///< a unit normal
    double tolerance;    ///< lengths up to this are rounding
};

/// A mesh's faces sorted to the two sides of a plane, with those that cross it cut into pieces.
/// The points where edges cross are numbered after the mesh's vertices.
class Cut {
public:
    /// A face or a part of one.
    struct Piece {
        std::size_t face;
        std::vector<VertexIndex> vertices = {};
        std::vector<Origin> origins = {}; ///< among the mesh's corners
    };

    /// One side. Only the faces that have a vertex in the plane need further thought, so only those become pieces.
    struct Half {
        int side; ///< -1 below, 1 above
        std::vector<Piece> pieces = {};
        std::vector<VertexIndex> dropped = {}; ///< vertices that were within a wall that has been simplified
        bool has_new_diagonals = false;        ///< between vertices that are clear of the plane
        std::size_t clear_corners = 0;         ///< of the faces that are clear of the plane
    };

    /// The mesh must outlive the cut.
    Cut(const MeshData& mesh, const Plane& plane);

    const MeshData& mesh() const { return mesh_; }
    const Plane& plane() const { return plane_; }
    Half& half(int side) { return halves_[side < 0 ? 0 : 1]; }

    std::size_t vertex_count() const { return sides_.size() + crossings_.size(); }
    int side_of(VertexIndex vertex) const { return vertex < sides_.size() ? sides_[vertex] : 0; }
    Vec3 position(VertexIndex vertex) const {
        return vertex < sides_.size() ? mesh_.points[vertex] : crossings_[vertex - sides_.size()].point;
    }
    /// Among the mesh's vertices.
    Origin origin_of(VertexIndex vertex) const {
        return vertex < sides_.size() ? Origin::at(vertex) : crossings_[vertex - sides_.size()].origin;
    }
    /// -1 or 1 for a face that is clear of the plane, else 0.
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

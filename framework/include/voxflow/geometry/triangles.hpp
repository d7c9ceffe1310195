#pragma once

#include <voxflow/geometry/triangulation.hpp>

namespace voxflow {

/// Presents a mesh's faces as triangles, for the structures that search them. The mesh must outlive this object.
class Triangles {
public:
    explicit Triangles(const MeshData& mesh);

    const MeshData& mesh() const { return mesh_; }
    std::size_t size() const { return mesh_.corners.size() - 2 * mesh_.face_count(); }
    /// Returns a triangle's corners as positions in `mesh.corners`.
    CornerTriangle corners(std::size_t triangle) const {
        return corners_.empty() ? CornerTriangle{3 * triangle, 3 * triangle + 1, 3 * triangle + 2} : corners_[triangle];
    }
    std::size_t face(std::size_t triangle) const { return faces_.empty() ? triangle : faces_[triangle]; }
    std::array<Vec3, 3> operator[](std::size_t triangle) const {
        const CornerTriangle t = corners(triangle);
        return {mesh_.points[mesh_.corners[t[0]]], mesh_.points[mesh_.corners[t[1]]],
                mesh_.points[mesh_.corners[t[2]]]};
    }
    /// Returns a vector along the triangle's normal whose length is twice its area.
    Vec3 area_vector(std::size_t triangle) const {
        const auto [a, b, c] = (*this)[triangle];
        return cross(b - a, c - a);
    }
    /// Returns the bounding box of the vertices that faces use.
    const Extent& extent() const { return extent_; }

private:
    const MeshData& mesh_;
    std::vector<CornerTriangle> corners_; ///< This and `faces_` are empty if all faces are triangles.
    std::vector<std::size_t> faces_;
    Extent extent_;
};

} // namespace voxflow

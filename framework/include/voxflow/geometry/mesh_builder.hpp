#pragma once

#include <voxflow/core/affine.hpp>
#include <voxflow/mesh/mesh_data.hpp>

#include <array>
#include <functional>

namespace voxflow {

/// Where a new vertex, face or corner takes its attributes from: up to three of the old mesh's, with weights.
struct Origin {
    std::array<std::size_t, 3> elements{};
    Vec3 weights; ///< all zero for an element that is wholly new

    static Origin at(std::size_t element) { return {{element, element, element}, {1, 0, 0}}; }
    static Origin between(std::size_t a, std::size_t b, double share) { return {{a, b, a}, {1 - share, share, 0}}; }
    static Origin nowhere() { return {}; }
};

/// Makes a changed mesh, and carries the attributes and groups of the old one over to it.
///
/// Values are blended by the weights, and normals then scaled back to length one. Integers, colours aside, come from
/// the heaviest origin. An element is in a group if all its origins are. A mesh with nothing to carry pays nothing.
class MeshBuilder {
public:
    /// The old mesh must outlive the builder.
    explicit MeshBuilder(const MeshData& source);

    /// The new mesh so far.
    const MeshData& mesh() const { return mesh_; }
    void reserve(std::size_t vertices, std::size_t corners);

    VertexIndex add_vertex(Vec3 point, const Origin& origin) {
        if (blends_[0]) blend(Domain::vertex, origin);
        mesh_.points.push_back(point);
        return VertexIndex(mesh_.points.size() - 1);
    }
    VertexIndex copy_vertex(std::size_t vertex) { return add_vertex(source_.points[vertex], Origin::at(vertex)); }

    /// Adds a corner to the face that is being made. Its origin is among the old corners.
    void add_corner(VertexIndex vertex, const Origin& origin) {
        if (blends_[2]) blend(Domain::corner, origin);
        mesh_.corners.push_back(vertex);
    }
    /// Makes a face of the corners since the last one, and returns its number.
    std::size_t end_face(const Origin& origin) {
        if (blends_[1]) blend(Domain::face, origin);
        if (!mesh_.face_starts.empty() || mesh_.corners.size() != 3 * (faces_ + 1)) note_face_start();
        return faces_++;
    }

    /// Adds a whole face, or with `as_triangles` its n - 2 triangles.
    void add_polygon(std::span<const VertexIndex> vertices, std::span<const Origin> corners, const Origin& origin,
                     bool as_triangles = false);

    /// Adds an old face as it is. `vertex_of(old)` gives each new vertex.
    template <class VertexOf>
    std::size_t copy_face(std::size_t face, VertexOf&& vertex_of) {
        for (std::size_t corner = source_.first_corner(face), end = source_.first_corner(face + 1); corner < end;
             ++corner)
            add_corner(vertex_of(source_.corners[corner]), Origin::at(corner));
        return end_face(Origin::at(face));
    }

    MeshData finish() && { return std::move(mesh_); }

private:
    void blend(Domain domain, const Origin& origin);
    void note_face_start();

    /// The groups of each old element.
    struct GroupLists {
        std::vector<std::size_t> starts;
        std::vector<std::uint32_t> groups;
    };

    const MeshData& source_;
    MeshData mesh_;
    std::size_t faces_ = 0;
    std::array<bool, 3> blends_{}; ///< for each domain, whether there is anything to carry
    std::array<GroupLists, 2> group_lists_;
};

/// The faces that are `kept`, and the vertices that they use, in their old order.
MeshData with_faces(const MeshData& mesh, const std::vector<bool>& kept);

/// Only the vertices, with their attributes and groups.
MeshData as_point_cloud(MeshData mesh);

/// Appends one mesh to another that has the same attributes and groups in the same order.
void append_mesh(MeshData& target, const MeshData& source);

/// Turns the faces for which `chosen(face)` holds inside out. Each keeps its first corner; normals stay as they are.
void reverse_faces(MeshData& mesh, const std::function<bool(std::size_t)>& chosen);

/// Applies an affine map to the points and normals. A mirror keeps the faces outward.
void transform_mesh(MeshData& mesh, const Affine& map);

} // namespace voxflow

#pragma once

#include <voxflow/core/affine.hpp>
#include <voxflow/mesh/mesh_data.hpp>

#include <array>
#include <functional>

namespace voxflow {

/// Says where a new vertex, face or corner takes its attributes from: up to three elements of the old mesh, with
/// weights.
struct Origin {
    std::array<std::size_t, 3> elements{};
    Vec3 weights; ///< The weights are all zero for an element that is wholly new.

    static Origin at(std::size_t element) { return {{element, element, element}, {1, 0, 0}}; }
    static Origin between(std::size_t a, std::size_t b, double share) { return {{a, b, a}, {1 - share, share, 0}}; }
    static Origin nowhere() { return {}; }
};

/// Makes a changed mesh, and carries the attributes and groups of the old one over to it.
///
/// Values are blended by the weights of their origin, and normals are then scaled back to length one. Integers other
/// than colours come from the element with the greatest weight. A new element is in a group if all the elements of its
/// origin are. If the old mesh has no attributes or groups, none of this costs any time.
class MeshBuilder {
public:
    /// The old mesh must outlive the builder.
    explicit MeshBuilder(const MeshData& source);

    /// Returns the new mesh as far as it has been built.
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
    /// Makes a face of the corners that were added since the last face, and returns its number.
    std::size_t end_face(const Origin& origin) {
        if (blends_[1]) blend(Domain::face, origin);
        if (!mesh_.face_starts.empty() || mesh_.corners.size() != 3 * (faces_ + 1)) note_face_start();
        return faces_++;
    }

    /// Adds a whole face of n corners or, with `as_triangles`, its n - 2 triangles.
    void add_polygon(std::span<const VertexIndex> vertices, std::span<const Origin> corners, const Origin& origin,
                     bool as_triangles = false);

    /// Adds an old face as it is, and returns its new number. `vertex_of(old)` gives each new vertex.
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

    /// Lists the groups of each old element. Those of element i are in `groups`, from `starts[i]` to `starts[i + 1]`.
    struct GroupLists {
        std::vector<std::size_t> starts;
        std::vector<std::uint32_t> groups;
    };

    const MeshData& source_;
    MeshData mesh_;
    std::size_t faces_ = 0;
    std::array<bool, 3> blends_{}; ///< This says for each domain whether it has attributes or groups to carry over.
    std::array<GroupLists, 2> group_lists_;
};

/// Returns a mesh of the faces that are `kept` and the vertices that they use, in their old order.
MeshData with_faces(const MeshData& mesh, const std::vector<bool>& kept);

/// Returns only the vertices of a mesh, with their attributes and groups.
MeshData as_point_cloud(MeshData mesh);

/// Appends one mesh to another that has the same attributes and groups in the same order.
void append_mesh(MeshData& target, const MeshData& source);

/// Turns over the faces for which `chosen(face)` holds. Each keeps its first corner, and normals stay as they are.
void reverse_faces(MeshData& mesh, const std::function<bool(std::size_t)>& chosen);

/// Applies an affine map to the points and normals. If the map mirrors, the faces are turned so that they stay outward.
void transform_mesh(MeshData& mesh, const Affine& map);

} // namespace voxflow

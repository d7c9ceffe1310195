#pragma once

#include <voxflow/core/sample_type.hpp>
#include <voxflow/core/vector.hpp>

#include <span>
#include <string>
#include <vector>

namespace voxflow {

using VertexIndex = std::uint32_t;

/// Says what an attribute or a group has one entry for. A corner is a vertex as one face uses it.
enum class Domain { vertex, face, corner };

/// Holds numbers for each element of a mesh. Writers know "normal" (3 wide), "uv" (2) and "color" (3 or 4, from 0 to
/// 1).
struct Attribute {
    std::string name;
    Domain domain = Domain::vertex;
    int width = 1;
    SampleType stored_as = SampleType::float32; ///< Binary files store the values as this type.
    std::vector<double> values = {};            ///< Each element has `width` values.

    std::span<double> operator[](std::size_t element) {
        return {values.data() + element * std::size_t(width), std::size_t(width)};
    }
    std::span<const double> operator[](std::size_t element) const {
        return {values.data() + element * std::size_t(width), std::size_t(width)};
    }
};

/// Names a set of vertices or faces.
struct Group {
    std::string name;
    Domain domain = Domain::face;
    std::vector<std::size_t> members = {}; ///< The members are in rising order.
};

/// Holds polygons in plain arrays. They run counter-clockwise as seen from outside. Without faces this is a point
/// cloud.
struct MeshData {
    std::vector<Vec3> points;
    std::vector<VertexIndex> corners; ///< This lists the vertices of all faces, face after face.
    /// This says where each face starts in `corners`, and ends with the number of corners. It may be left empty if all
    /// faces are triangles.
    std::vector<std::size_t> face_starts;
    std::vector<Attribute> attributes;
    std::vector<Group> groups;

    std::size_t face_count() const { return face_starts.empty() ? corners.size() / 3 : face_starts.size() - 1; }
    std::size_t first_corner(std::size_t face) const { return face_starts.empty() ? 3 * face : face_starts[face]; }
    std::span<const VertexIndex> face(std::size_t index) const {
        return {corners.data() + first_corner(index), corners.data() + first_corner(index + 1)};
    }
    std::size_t count(Domain domain) const {
        return domain == Domain::vertex ? points.size() : domain == Domain::face ? face_count() : corners.size();
    }

    void add_face(std::span<const VertexIndex> vertices);
    void add_face(std::initializer_list<VertexIndex> vertices) { add_face({vertices.begin(), vertices.size()}); }

    /// Returns the attribute of this name and domain, or null if there is none.
    const Attribute* attribute(std::string_view name, Domain domain) const;
    Attribute* attribute(std::string_view name, Domain domain);

    const Group* group(std::string_view name, Domain domain) const;
    /// Returns the group of this name, which is added if there is none.
    Group& ensure_group(std::string_view name, Domain domain);

    /// Returns a mesh with the same attributes and groups, but without any element.
    MeshData layout() const;

    /// Throws if the arrays do not fit together.
    void validate() const;
};

} // namespace voxflow

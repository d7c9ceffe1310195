#include "mesh/edits.hpp"

#include <voxflow/core/disjoint_sets.hpp>
#include <voxflow/core/error.hpp>
#include <voxflow/geometry/mesh_builder.hpp>
#include <voxflow/geometry/topology.hpp>
#include <voxflow/geometry/triangulation.hpp>
#include <voxflow/mesh/attributes.hpp>

namespace voxflow::plugins::mesh {
namespace {

void replace_attribute(MeshData& mesh, Attribute attribute) {
    std::erase_if(mesh.attributes, [&](const Attribute& old) { return old.name == attribute.name; });
    mesh.attributes.push_back(std::move(attribute));
}

/// Returns the face group of this name or, failing that and with `of_vertices_too`, the vertex group. Throws if there
/// is none.
const Group& group_named(const MeshData& mesh, const std::string& name, bool of_vertices_too) {
    if (const Group* group = mesh.group(name, Domain::face)) return *group;
    if (const Group* group = mesh.group(name, Domain::vertex); group != nullptr && of_vertices_too) return *group;
    std::string names;
    for (const Group& group : mesh.groups)
        if (names.size() < 300 && (of_vertices_too || group.domain == Domain::face))
            names += fmt::format("{}\"{}\"", names.empty() ? "" : ", ", group.name);
    throw Error("the mesh has no {}group \"{}\"; it has {}", of_vertices_too ? "" : "face ", name,
                names.empty() ? "none" : names);
}

std::vector<bool> flags_of(const MeshData& mesh, const Group& group, bool invert) {
    std::vector<bool> flags(mesh.count(group.domain), invert);
    for (const std::size_t member : group.members) flags[member] = !invert;
    return flags;
}

} // namespace

Affine placement(Vec3 scale, Vec3 rotate, Vec3 translate) {
    Affine map = Affine::scaled(scale, translate);
    for (int axis = 0; axis < 3; ++axis) {
        const auto [cosine, sine] = cosine_and_sine(rotate[axis]);
        for (Vec3& column : map.axes) {
            const Vec2 before = seen_along(axis, column);
            column[(axis + 1) % 3] = cosine * before.x - sine * before.y;
            column[(axis + 2) % 3] = sine * before.x + cosine * before.y;
        }
    }
    return map;
}

MeshData with_normals(MeshData mesh, double angle) {
    const HalfEdges edges(mesh);
    const std::vector<Vec3> normals = face_normals(mesh);
    const bool on_vertices = angle >= 180;
    // The corners that share a normal form a fan. It is a whole vertex, or the corners between two of its sharp edges.
    std::vector<std::size_t> fan_of(mesh.corners.begin(), mesh.corners.end());
    if (!on_vertices) {
        DisjointSets<std::size_t> fans(mesh.corners.size());
        for (std::size_t side = 0; side < mesh.corners.size(); ++side)
            if (const std::size_t other = edges.opposite(side);
                other != HalfEdges::none && !is_sharper(normals[edges.face(side)], normals[edges.face(other)], angle))
                fans.join(side, edges.next(other));
        fan_of = std::move(fans).numbered().set_of;
    }
    std::vector<Vec3> sums(on_vertices ? mesh.points.size() : mesh.corners.size());
    for (std::size_t corner = 0; corner < mesh.corners.size(); ++corner) {
        const Vec3 normal = normals[edges.face(corner)];
        sums[fan_of[corner]] += normal * edges.angle(corner, normal);
    }
    Attribute attribute{"normal", on_vertices ? Domain::vertex : Domain::corner, 3};
    for (std::size_t element = 0; element < sums.size(); ++element) {
        const Vec3 unit = normalized(sums[on_vertices ? element : fan_of[element]]);
        attribute.values.insert(attribute.values.end(), {unit.x, unit.y, unit.z});
    }
    replace_attribute(mesh, std::move(attribute));
    return mesh;
}

MeshData with_box_uv(MeshData mesh, double scale, const std::optional<std::string>& group) {
    const std::vector<bool> chosen =
        group ? flags_of(mesh, group_named(mesh, *group, false), false) : std::vector<bool>(mesh.face_count(), true);
    Attribute uv{"uv", Domain::corner, 2, SampleType::float32, std::vector<double>(2 * mesh.corners.size())};
    for (const Domain domain : {Domain::vertex, Domain::corner})
        if (const Attribute* old = mesh.attribute("uv", domain); old != nullptr && old->width == 2)
            uv = on_corners(mesh, *old);
    for (std::size_t face = 0; face < mesh.face_count(); ++face) {
        if (!chosen[face]) continue;
        // The face is seen from outside, so that nothing is mirrored. Up is z for the sides, and y for the top and
        // bottom.
        const Vec3 normal = area_vector(mesh.points, mesh.face(face));
        const int axis = main_axis(normal);
        const double sense = (normal[axis] < 0) != (axis == 1) ? -scale : scale;
        for (std::size_t corner = mesh.first_corner(face); corner < mesh.first_corner(face + 1); ++corner) {
            const Vec3 point = mesh.points[mesh.corners[corner]];
            uv[corner][0] = sense * (axis == 0 ? point.y : point.x) + 0.0; // Adding zero turns -0 into 0.
            uv[corner][1] = scale * (axis == 2 ? point.y : point.z);
        }
    }
    replace_attribute(mesh, std::move(uv));
    return mesh;
}

MeshData select(const MeshData& mesh, const std::string& group, bool invert) {
    const Group& found = group_named(mesh, group, true);
    const std::vector<bool> chosen = flags_of(mesh, found, invert);
    if (found.domain == Domain::face) return with_faces(mesh, chosen);
    MeshBuilder builder(mesh);
    for (std::size_t vertex = 0; vertex < chosen.size(); ++vertex)
        if (chosen[vertex]) builder.copy_vertex(vertex);
    return as_point_cloud(std::move(builder).finish());
}

} // namespace voxflow::plugins::mesh

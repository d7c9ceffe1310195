#include "mesh/repair.hpp"

#include "mesh/duplicates.hpp"
#include "mesh/orient.hpp"

#include <voxflow/core/disjoint_sets.hpp>
#include <voxflow/geometry/mesh_builder.hpp>
#include <voxflow/geometry/topology.hpp>
#include <voxflow/geometry/triangulation.hpp>
#include <voxflow/mesh/attributes.hpp>

#include <map>

namespace voxflow::plugins::mesh {
namespace {

/// Returns the names of the attributes in which some vertex differs from the one that stands for it.
std::vector<std::string> differing_attributes(const MeshData& mesh, std::span<const VertexIndex> kept) {
    const auto is_near = [](double a, double b) { return !(std::abs(a - b) > 1e-5 * (std::abs(a) + std::abs(b))); };
    std::vector<std::string> names;
    for (const Attribute& attribute : mesh.attributes) {
        bool differs = false;
        for (std::size_t vertex = 0; attribute.domain == Domain::vertex && vertex < kept.size() && !differs; ++vertex)
            differs = !std::ranges::equal(attribute[vertex], attribute[kept[vertex]], is_near);
        if (differs) names.push_back(attribute.name);
    }
    return names;
}

/// Gives each vertex's places in groups to the vertex that stands for it.
void pass_on_memberships(MeshData& mesh, std::span<const VertexIndex> kept) {
    for (Group& group : mesh.groups) {
        if (group.domain != Domain::vertex) continue;
        for (std::size_t& member : group.members) member = kept[member];
        std::ranges::sort(group.members);
        group.members.erase(std::unique(group.members.begin(), group.members.end()), group.members.end());
    }
}

/// Counts the vertices that stand for themselves, and for none that a face uses.
std::size_t count_loose_vertices(const MeshData& mesh, std::span<const VertexIndex> kept) {
    std::vector<bool> loose(kept.size());
    for (const VertexIndex vertex : kept) loose[vertex] = true;
    for (const VertexIndex vertex : mesh.corners) loose[kept[vertex]] = false;
    return std::size_t(std::count(loose.begin(), loose.end(), true));
}

/// Welds each vertex to the one that is `kept` for it. It also takes out the corners that this makes needless, which
/// are repeats and the tips of spikes, and the faces that are left with fewer than three.
MeshData welded(const MeshData& mesh, std::vector<VertexIndex> kept) {
    MeshBuilder builder(mesh);
    // Each entry becomes the vertex's new number. A welded vertex names an earlier one, which has its number already.
    for (std::size_t vertex = 0; vertex < kept.size(); ++vertex)
        kept[vertex] = kept[vertex] == vertex ? builder.copy_vertex(vertex) : kept[kept[vertex]];
    const auto vertex_at = [&](std::size_t corner) { return kept[mesh.corners[corner]]; };
    std::vector<std::size_t> corners;
    for (std::size_t face = 0; face < mesh.face_count(); ++face) {
        corners.clear();
        for (std::size_t corner = mesh.first_corner(face); corner < mesh.first_corner(face + 1); ++corner) {
            if (corners.size() > 1 && vertex_at(corners[corners.size() - 2]) == vertex_at(corner)) corners.pop_back();
            else if (corners.empty() || vertex_at(corners.back()) != vertex_at(corner)) corners.push_back(corner);
        }
        // A repeat or a spike can also lie where the end of the face meets its start.
        std::span<const std::size_t> rest = corners;
        while (rest.size() > 2) {
            if (vertex_at(rest.front()) == vertex_at(rest.back()) ||
                vertex_at(rest.front()) == vertex_at(rest[rest.size() - 2]))
                rest = rest.first(rest.size() - 1);
            else if (vertex_at(rest[1]) == vertex_at(rest.back())) rest = rest.subspan(1);
            else break;
        }
        if (rest.size() < 3) continue;
        for (const std::size_t corner : rest) builder.add_corner(vertex_at(corner), Origin::at(corner));
        builder.end_face(Origin::at(face));
    }
    return std::move(builder).finish();
}

bool is_on_one_line(const MeshData& mesh, std::size_t face) {
    const auto vertices = mesh.face(face);
    for (const VertexIndex vertex : vertices.subspan(2))
        for (int axis = 0; axis < 3; ++axis)
            if (orientation(seen_along(axis, mesh.points[vertices[0]]), seen_along(axis, mesh.points[vertices[1]]),
                            seen_along(axis, mesh.points[vertex])) != 0)
                return false;
    return true;
}

/// Drops the faces whose vertices are on one line. Such a face often seals a T-junction, so its vertices are put into
/// the sides that it borders, which leaves no crack. Flat faces that share an edge are on one line, and pool their
/// vertices.
MeshData without_flat_faces(const MeshData& mesh) {
    std::vector<bool> flat(mesh.face_count());
    for (std::size_t face = 0; face < flat.size(); ++face) flat[face] = is_on_one_line(mesh, face);
    if (std::find(flat.begin(), flat.end(), true) == flat.end()) return mesh;

    const HalfEdges edges(mesh);
    DisjointSets<std::size_t> lines(mesh.face_count());
    // This maps each side of another face that borders a flat face to that flat face.
    std::map<std::size_t, std::size_t> flat_face_at;
    for_each_edge(mesh, [&](std::span<const std::size_t> sides) {
        const auto first = std::ranges::find_if(sides, [&](std::size_t side) { return flat[edges.face(side)]; });
        if (first == sides.end()) return;
        for (const std::size_t side : sides) {
            if (flat[edges.face(side)]) lines.join(edges.face(side), edges.face(*first));
            else flat_face_at[side] = edges.face(*first);
        }
    });
    const auto place = [&](VertexIndex vertex) {
        return std::tuple(mesh.points[vertex].x, mesh.points[vertex].y, mesh.points[vertex].z);
    };
    std::map<std::size_t, std::vector<VertexIndex>> on_line;
    for (std::size_t face = 0; face < flat.size(); ++face)
        if (flat[face]) std::ranges::copy(mesh.face(face), std::back_inserter(on_line[lines.root(face)]));
    for (auto& [line, vertices] : on_line) {
        std::ranges::sort(vertices, {}, place);
        vertices.erase(std::unique(vertices.begin(), vertices.end()), vertices.end());
    }

    MeshBuilder builder(mesh);
    for (std::size_t vertex = 0; vertex < mesh.points.size(); ++vertex) builder.copy_vertex(vertex);
    for (std::size_t face = 0; face < flat.size(); ++face) {
        if (flat[face]) continue;
        std::vector<VertexIndex> vertices;
        std::vector<Origin> origins;
        for (std::size_t side = mesh.first_corner(face); side < mesh.first_corner(face + 1); ++side) {
            vertices.push_back(edges.from(side));
            origins.push_back(Origin::at(side));
            if (!flat_face_at.contains(side)) continue;
            const auto& line = on_line[lines.root(flat_face_at[side])];
            const auto from = std::ranges::lower_bound(line, place(edges.from(side)), {}, place),
                       to = std::ranges::lower_bound(line, place(edges.to(side)), {}, place);
            const int step = from < to ? 1 : -1;
            for (auto next = from + step; next != to; next += step) {
                vertices.push_back(*next);
                origins.push_back(Origin::between(side, edges.next(side),
                                                  length(mesh.points[*next] - mesh.points[*from]) /
                                                      length(mesh.points[*to] - mesh.points[*from])));
            }
        }
        builder.add_polygon(vertices, origins, Origin::at(face), mesh.face(face).size() == 3);
    }
    return std::move(builder).finish();
}

} // namespace

Repaired repair(MeshData mesh, double tolerance) {
    const bool has_faces = !mesh.corners.empty();
    std::vector<bool> had_members;
    for (const Group& group : mesh.groups) had_members.push_back(!group.members.empty());
    move_shading_to_corners(mesh);

    Repaired result;
    std::vector<VertexIndex> kept = weld_points(mesh.points, tolerance);
    result.welded_attributes = differing_attributes(mesh, kept);
    result.loose_vertices = has_faces ? count_loose_vertices(mesh, kept) : 0;
    pass_on_memberships(mesh, kept);
    mesh = welded(mesh, std::move(kept));
    if (has_faces) {
        mesh = without_flat_faces(mesh);
        const DistinctFaces distinct = distinct_faces(mesh);
        result.faces_without_thickness = distinct.without_thickness;
        mesh = with_faces(mesh, distinct.kept);
        mesh = oriented(mesh);
    }
    for (std::size_t group = 0; group < had_members.size(); ++group)
        if (had_members[group] && mesh.groups[group].members.empty())
            result.emptied_groups.push_back(mesh.groups[group].name);
    result.mesh = std::move(mesh);
    return result;
}

} // namespace voxflow::plugins::mesh

#include "mesh/repair.hpp"

#include "mesh/orient.hpp"

#include <voxflow/core/disjoint_sets.hpp>
#include <voxflow/geometry/mesh_builder.hpp>
#include <voxflow/geometry/topology.hpp>
#include <voxflow/geometry/triangulation.hpp>
#include <voxflow/mesh/attributes.hpp>

#include <map>
#include <numeric>

namespace voxflow::plugins::mesh {
namespace {

/// Welds the vertices within `tolerance` of each other. It also takes out the corners that this makes needless, which
/// are repeats and the tips of spikes, and the faces that are left with fewer than three.
MeshData welded(const MeshData& mesh, double tolerance) {
    std::vector<VertexIndex> kept = weld_points(mesh.points, tolerance);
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

/// Returns for each face how many later faces have the same vertices, and clears `kept` for those later ones.
std::vector<std::size_t> count_copies(const MeshData& mesh, std::vector<bool>& kept) {
    MeshData sorted{{}, mesh.corners, mesh.face_starts, {}, {}};
    for (std::size_t face = 0; face < mesh.face_count(); ++face)
        std::sort(&sorted.corners[mesh.first_corner(face)], sorted.corners.data() + mesh.first_corner(face + 1));
    std::vector<std::size_t> order(mesh.face_count());
    std::iota(order.begin(), order.end(), std::size_t{0});
    std::ranges::stable_sort(order, [&](std::size_t a, std::size_t b) {
        return std::ranges::lexicographical_compare(sorted.face(a), sorted.face(b));
    });
    std::vector<std::size_t> copies(order.size());
    for (std::size_t index = 1, first = 0; index < order.size(); ++index) {
        if (std::ranges::equal(sorted.face(order[index]), sorted.face(order[first]))) {
            kept[order[index]] = false;
            ++copies[order[first]];
        } else {
            first = index;
        }
    }
    return copies;
}

/// Returns which faces to keep. Of faces with the same vertices, the first stays. None does where they are a wall
/// between two solids that were welded face to face.
std::vector<bool> distinct_faces(const MeshData& mesh) {
    std::vector<bool> kept(mesh.face_count(), true), doubled(mesh.face_count());
    const std::vector<std::size_t> copies = count_copies(mesh, kept);
    // If the whole mesh is there twice, all faces have copies. Only those with more than the fewest can be walls.
    std::size_t fewest = SIZE_MAX;
    for (std::size_t face = 0; face < kept.size(); ++face)
        if (kept[face]) fewest = std::min(fewest, copies[face]);
    for (std::size_t face = 0; face < kept.size(); ++face) doubled[face] = copies[face] > fewest;
    if (std::find(doubled.begin(), doubled.end(), true) == doubled.end()) return kept;

    // A sheet of doubled faces is a wall if the other faces are complete without it all along its rim.
    const HalfEdges edges(mesh);
    DisjointSets<std::size_t> sheets(mesh.face_count());
    std::vector<std::pair<std::size_t, bool>> rims;
    for_each_edge(mesh, [&](std::span<const std::size_t> sides) {
        std::vector<std::size_t> of_sheet;
        std::size_t others = 0;
        for (const std::size_t side : sides) {
            if (doubled[edges.face(side)]) of_sheet.push_back(edges.face(side));
            else if (kept[edges.face(side)]) ++others;
        }
        for (const std::size_t face : of_sheet) {
            if (others == 0) sheets.join(face, of_sheet.front());
            else rims.emplace_back(face, others % 2 == 0);
        }
    });
    std::map<std::size_t, bool> is_wall;
    for (const auto& [face, complete] : rims) {
        bool& wall = is_wall.try_emplace(sheets.root(face), true).first->second;
        wall = wall && complete;
    }
    for (std::size_t face = 0; face < kept.size(); ++face)
        if (doubled[face] && is_wall[sheets.root(face)]) kept[face] = false;
    return kept;
}

} // namespace

MeshData repair(MeshData mesh, double tolerance) {
    if (mesh.corners.empty()) return welded(mesh, tolerance);
    move_shading_to_corners(mesh);
    mesh = without_flat_faces(welded(mesh, tolerance));
    return oriented(with_faces(mesh, distinct_faces(mesh)));
}

} // namespace voxflow::plugins::mesh

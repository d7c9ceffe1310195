#include "bevel/triangulate.hpp"

#include <voxflow/core/work.hpp>
#include <voxflow/geometry/mesh_builder.hpp>
#include <voxflow/geometry/topology.hpp>
#include <voxflow/geometry/triangulation.hpp>

#include <set>

namespace voxflow::plugins::bevel {
namespace {

struct Triangulation {
    std::vector<CornerTriangle> triangles; ///< The triangles name corners of the mesh.
    std::vector<std::size_t> faces;        ///< Each triangle comes from one face.
};

Triangulation triangles_of(const MeshData& mesh) {
    constexpr std::size_t grain = 1 << 14;
    Triangulation all;
    in_order((mesh.face_count() + grain - 1) / grain,
             [&](std::size_t index) {
                 Triangulation part;
                 const auto add = [&](std::size_t face, const CornerTriangle& triangle) {
                     part.triangles.push_back(triangle);
                     part.faces.push_back(face);
                 };
                 for_each_triangle(mesh, add, index * grain, (index + 1) * grain);
                 return part;
             },
             [&](const Triangulation& part) {
                 all.triangles.insert(all.triangles.end(), part.triangles.begin(), part.triangles.end());
                 all.faces.insert(all.faces.end(), part.faces.begin(), part.faces.end());
             });
    return all;
}

/// Flips diagonals away from the edges that have more than two triangles, where the other diagonal is not an edge yet.
void flip_doubled_diagonals(const MeshData& mesh, Triangulation& all) {
    MeshData result{mesh.points, {}, {}, {}, {}};
    for (const CornerTriangle& triangle : all.triangles)
        for (const std::size_t corner : triangle) result.corners.push_back(mesh.corners[corner]);
    std::vector<std::vector<std::size_t>> crowded;
    for_each_edge(result, [&](std::span<const std::size_t> sides) {
        if (sides.size() > 2) crowded.emplace_back(sides.begin(), sides.end());
    });
    if (crowded.empty()) return;
    std::set<std::pair<VertexIndex, VertexIndex>> edges;
    for_each_side(result, [&](std::size_t /*side*/, VertexIndex a, VertexIndex b) { edges.insert(std::minmax(a, b)); });

    const auto corner = [&](std::size_t side, std::size_t step) -> std::size_t& {
        return all.triangles[side / 3][(side + step) % 3];
    };
    const auto area = [&](std::size_t a, std::size_t b, std::size_t c) {
        return area_vector(mesh.points, std::array{mesh.corners[a], mesh.corners[b], mesh.corners[c]});
    };
    std::set<std::size_t> changed;
    for (const auto& sides : crowded) {
        std::size_t left = sides.size();
        // The fit is the cosine between the two new triangles. Flips that fold nothing over are tried first.
        for (const double least_fit : {0.0, -1.0})
            for (std::size_t index = 1; index < sides.size() && left > 2; ++index) {
                // The edge from a to b has c on its left and d on its right.
                const std::size_t ab = sides[index - 1], ba = sides[index];
                const std::size_t a = corner(ab, 0), b = corner(ab, 1), c = corner(ab, 2), d = corner(ba, 2);
                if (corner(ba, 0) != b || corner(ba, 1) != a || changed.contains(ab / 3) || changed.contains(ba / 3))
                    continue;
                if (mesh.corners[c] == mesh.corners[d] ||
                    dot(normalized(area(a, d, c)), normalized(area(b, c, d))) < least_fit - 1e-9)
                    continue;
                if (!edges.insert(std::minmax(mesh.corners[c], mesh.corners[d])).second) continue;
                corner(ab, 1) = d;
                corner(ba, 1) = c;
                changed.insert({ab / 3, ba / 3});
                left -= 2;
            }
    }
}

} // namespace

MeshData triangulate(const MeshData& mesh) {
    Triangulation all = triangles_of(mesh);
    flip_doubled_diagonals(mesh, all);
    MeshBuilder builder(mesh);
    builder.reserve(mesh.points.size(), 3 * all.triangles.size());
    for (std::size_t vertex = 0; vertex < mesh.points.size(); ++vertex) builder.copy_vertex(vertex);
    for (std::size_t index = 0; index < all.triangles.size(); ++index) {
        for (const std::size_t corner : all.triangles[index])
            builder.add_corner(mesh.corners[corner], Origin::at(corner));
        builder.end_face(Origin::at(all.faces[index]));
    }
    return std::move(builder).finish();
}

} // namespace voxflow::plugins::bevel

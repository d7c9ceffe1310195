#include "geometry/rings.hpp"

#include <voxflow/core/error.hpp>

namespace voxflow {
namespace {

/// Cuts a quad along its shorter diagonal, unless that runs outside the quad or leaves a sliver.
void triangulate_quad(std::span<const Vec3> points, std::span<const VertexIndex> face,
                      std::vector<CornerTriangle>& triangles) {
    const Vec3 a = points[face[0]], b = points[face[1]], c = points[face[2]], d = points[face[3]],
               normal = cross(c - a, d - b);
    // Each diagonal is rated by the fraction of the area in its smaller triangle, times the square of the normal.
    const double first = std::min(dot(cross(b - a, c - a), normal), dot(cross(c - a, d - a), normal));
    const double second = std::min(dot(cross(c - b, d - b), normal), dot(cross(d - b, a - b), normal));
    const bool both_fit = std::min(first, second) > 1e-3 * dot(normal, normal);
    const bool first_is_shorter = dot(c - a, c - a) <= dot(d - b, d - b) * (1 + 1e-9);
    const bool takes_first = both_fit ? first_is_shorter : first >= second;
    const std::size_t start = takes_first ? 0 : 1;
    triangles.push_back({start, start + 1, start + 2});
    triangles.push_back({start, start + 2, (start + 3) % 4});
}

/// Returns a face's outline in two dimensions. A flat face just loses a coordinate, which rounds nothing. A warped one
/// is seen along its normal.
std::vector<Vec2> outline_in_plane(std::span<const Vec3> points, std::span<const VertexIndex> face, Vec3 area) {
    const Vec3 normal = normalized(area), origin = points[face[0]];
    double warp = 0;
    for (const VertexIndex vertex : face) warp = std::max(warp, std::abs(dot(points[vertex] - origin, normal)));
    const bool flat = warp * warp <= 1e-10 * length(area);

    const auto tangents = tangents_of(normal);
    std::vector<Vec2> outline;
    outline.reserve(face.size());
    for (const VertexIndex vertex : face) {
        const Vec3 point = points[vertex];
        outline.push_back(flat ? seen_from(normal, point)
                               : Vec2{dot(point - origin, tangents[0]), dot(point - origin, tangents[1])});
    }
    return outline;
}

} // namespace

std::vector<CornerTriangle> triangulate_rings(std::span<const Vec2> points, std::span<const std::size_t> ring_starts) {
    if (!std::ranges::all_of(points, [](Vec2 point) { return std::abs(point.x) < 1e150 && std::abs(point.y) < 1e150; }))
        throw Error("a polygon has a coordinate that is not finite, or beyond 1e150");
    std::vector<CornerTriangle> triangles;
    triangles.reserve(points.size());
    const geometry::Rings rings = geometry::untangled_rings(points, ring_starts, triangles);
    geometry::sweep_rings(rings, triangles);
    geometry::flip_towards_delaunay(points, triangles);
    return triangles;
}

std::vector<CornerTriangle> triangulate_rings(std::span<const Vec3> points, std::span<const VertexIndex> corners,
                                              std::span<const std::size_t> ring_starts, Vec3 normal) {
    std::vector<Vec2> flat;
    flat.reserve(corners.size());
    for (const VertexIndex vertex : corners) flat.push_back(seen_from(normal, points[vertex]));
    std::vector<CornerTriangle> triangles = triangulate_rings(flat, ring_starts);
    std::erase_if(triangles, [&](const CornerTriangle& triangle) {
        return corners[triangle[0]] == corners[triangle[1]] || corners[triangle[1]] == corners[triangle[2]] ||
               corners[triangle[2]] == corners[triangle[0]];
    });
    return triangles;
}

Vec3 area_vector(std::span<const Vec3> points, std::span<const VertexIndex> face) {
    Vec3 sum;
    for (std::size_t corner = 2; corner < face.size(); ++corner)
        sum += cross(points[face[corner - 1]] - points[face[0]], points[face[corner]] - points[face[0]]);
    return sum;
}

std::array<Vec3, 2> tangents_of(Vec3 normal) {
    Vec3 across;
    across[(main_axis(normal) + 1) % 3] = 1;
    const Vec3 first = normalized(across - normal * dot(across, normal));
    return {first, cross(normal, first)};
}

void triangulate_face(std::span<const Vec3> points, std::span<const VertexIndex> face,
                      std::vector<CornerTriangle>& triangles) {
    if (face.size() == 4) {
        triangulate_quad(points, face, triangles);
        return;
    }
    if (const Vec3 area = area_vector(points, face); face.size() > 4 && std::isnormal(length(area))) {
        const auto found =
            triangulate_rings(outline_in_plane(points, face, area), std::array{std::size_t{0}, face.size()});
        if (found.size() == face.size() - 2) {
            triangles.insert(triangles.end(), found.begin(), found.end());
            return;
        }
    }
    // What is left is a triangle, or a face that has no area or crosses itself. A fan serves these as well as anything.
    for (std::size_t corner = 2; corner < face.size(); ++corner) triangles.push_back({0, corner - 1, corner});
}

} // namespace voxflow

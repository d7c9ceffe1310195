#include "bevel/planes.hpp"

#include <voxflow/geometry/triangulation.hpp>

#include <numeric>

namespace voxflow::plugins::bevel {

double plane_tolerance(const MeshData& mesh) {
    Extent extent;
    for (const Vec3& point : mesh.points) extent.add(point);
    return std::min(4e-7 * length(highest(-extent.min, extent.max)), 1e-5 * extent.diagonal());
}

Planes::Planes(const MeshData& mesh, const HalfEdges& edges)
    : normals(face_normals(mesh)), mesh_(mesh), edges_(edges), tolerance_(plane_tolerance(mesh)) {
    if (!may_have_strays()) return;
    plane_of_.assign(normals.size(), HalfEdges::none);
    strays_.resize(normals.size());
    // Large faces go first, since their planes are the surest.
    std::vector<std::pair<double, std::size_t>> seeds;
    for (std::size_t face = 0; face < normals.size(); ++face)
        seeds.emplace_back(-length(area_vector(mesh.points, mesh.face(face))), face);
    std::ranges::sort(seeds);
    for (const auto& [area, face] : seeds)
        if (plane_of_[face] == HalfEdges::none) grow(face);
    straighten_borders();
    overrule_strays();
}

/// Returns whether a face lies in the plane of another. One that is folded back gets more room, since no solid has so
/// thin a blade on purpose, and text files often have fewer digits than floats.
bool Planes::lies_in(std::size_t face, std::size_t plane) const {
    const Vec3 base = mesh_.points[mesh_.face(plane)[0]], normal = normals[plane];
    const double room = dot(normals[face], normal) < 0 ? 16 * tolerance_ : tolerance_;
    return normal != Vec3{} && std::ranges::all_of(mesh_.face(face), [&](VertexIndex vertex) {
               return std::abs(dot(mesh_.points[vertex] - base, normal)) <= room;
           });
}

bool Planes::may_have_strays() const {
    for (std::size_t side = 0; side < mesh_.corners.size(); ++side) {
        if (edges_.opposite(side) == HalfEdges::none) continue;
        const std::size_t face = edges_.face(side), other = edges_.face(edges_.opposite(side));
        if (dot(normals[face], normals[other]) <= least_agreement && lies_in(face, other)) return true;
    }
    return false;
}

/// Gives a plane all faces that can be reached from its seed without leaving it.
void Planes::grow(std::size_t seed) {
    std::vector<std::size_t> faces{seed};
    plane_of_[seed] = seed;
    for (std::size_t next = 0; next < faces.size(); ++next)
        for (std::size_t side = mesh_.first_corner(faces[next]); side < mesh_.first_corner(faces[next] + 1); ++side) {
            if (edges_.opposite(side) == HalfEdges::none) continue;
            const std::size_t face = edges_.face(edges_.opposite(side));
            if (plane_of_[face] != HalfEdges::none || !lies_in(face, seed)) continue;
            plane_of_[face] = seed;
            faces.push_back(face);
        }
}

/// Returns the plane of a neighbour that suits a face better than its own, or else its own. That is one to which the
/// face is parallel, or which has most of its neighbours, or any other if a side without length is on the border.
std::size_t Planes::best_plane(std::size_t face) const {
    const auto are_parallel = [&](std::size_t a, std::size_t b) {
        return std::abs(dot(normals[a], normals[b])) > least_agreement;
    };
    const std::size_t own = plane_of_[face];
    if (own == face || mesh_.face(face).size() > 3) return own;
    std::array<std::size_t, 3> beside{};
    bool makes_jog = false;
    for (std::size_t step = 0; step < 3; ++step) {
        const std::size_t opposite = edges_.opposite(mesh_.first_corner(face) + step);
        beside[step] = opposite == HalfEdges::none ? own : plane_of_[edges_.face(opposite)];
        const Vec3 side = mesh_.points[mesh_.face(face)[(step + 1) % 3]] - mesh_.points[mesh_.face(face)[step]];
        makes_jog = makes_jog || (beside[step] != own && length(side) <= tolerance_);
    }
    for (const std::size_t plane : beside) {
        const bool suits = makes_jog || are_parallel(face, plane) || std::ranges::count(beside, plane) > 1;
        if (suits && !are_parallel(own, plane) && lies_in(face, plane)) return plane;
    }
    return own;
}

/// A sliver along an edge of the solid lies in the planes on both sides. In the wrong one, it would put a jog into that
/// edge. Each face may move once.
void Planes::straighten_borders() {
    std::vector<std::size_t> waiting(normals.size());
    std::iota(waiting.begin(), waiting.end(), std::size_t{0});
    std::vector<bool> moved(normals.size());
    while (!waiting.empty()) {
        const std::size_t face = waiting.back(), plane = best_plane(face);
        waiting.pop_back();
        if (moved[face] || plane == plane_of_[face]) continue;
        plane_of_[face] = plane;
        moved[face] = true;
        for (std::size_t side = mesh_.first_corner(face); side < mesh_.first_corner(face + 1); ++side)
            if (edges_.opposite(side) != HalfEdges::none) waiting.push_back(edges_.face(edges_.opposite(side)));
    }
}

/// A plane points the way of its faces' summed area, in which each fold cancels. Where all of that area cancels, the
/// faces are the two sides of a sheet, and each is right.
void Planes::overrule_strays() {
    std::vector<double> net(normals.size()), total(normals.size());
    for (std::size_t face = 0; face < normals.size(); ++face) {
        const double area = dot(area_vector(mesh_.points, mesh_.face(face)), normals[plane_of_[face]]);
        net[plane_of_[face]] += area;
        total[plane_of_[face]] += std::abs(area);
    }
    const std::vector<Vec3> own_normals = normals;
    for (std::size_t face = 0; face < normals.size(); ++face) {
        const std::size_t plane = plane_of_[face];
        if (!(std::abs(net[plane]) > 1e-3 * total[plane])) continue;
        const Vec3 normal = net[plane] > 0 ? own_normals[plane] : -own_normals[plane];
        strays_[face] = dot(normals[face], normal) <= least_agreement;
        normals[face] = normal;
    }
}

} // namespace voxflow::plugins::bevel

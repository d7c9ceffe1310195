#include <voxflow/core/work.hpp>
#include <voxflow/geometry/topology.hpp>
#include <voxflow/geometry/triangulation.hpp>

#include <numbers>
#include <numeric>

namespace voxflow {
namespace {

/// Files an entry for each side under its lower vertex, and calls `visit` with each vertex's entries, sorted.
template <class MakeEntry, class Visit>
void by_lower_vertex(const MeshData& mesh, MakeEntry entry_of, Visit visit) {
    // This is a counting sort. The counts go two places up, so that filing leaves each start in its right place.
    std::vector<std::size_t> starts(mesh.points.size() + 2);
    for_each_side(
        mesh, [&](std::size_t /*side*/, VertexIndex a, VertexIndex b) { ++starts[std::size_t{std::min(a, b)} + 2]; });
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<decltype(entry_of(0, 0, 0))> entries(mesh.corners.size());
    for_each_side(mesh, [&](std::size_t side, VertexIndex a, VertexIndex b) {
        entries[starts[std::size_t{std::min(a, b)} + 1]++] = entry_of(side, a, b);
    });
    for (std::size_t vertex = 0; vertex < mesh.points.size(); ++vertex) {
        if (vertex % (1 << 16) == 0) check_cancelled();
        const std::span own(entries.data() + starts[vertex], entries.data() + starts[vertex + 1]);
        std::ranges::sort(own);
        visit(own);
    }
}

} // namespace

void for_each_edge(const MeshData& mesh, const std::function<void(std::span<const std::size_t>)>& visit) {
    std::vector<std::size_t> sides;
    by_lower_vertex(
        mesh, [](std::size_t side, VertexIndex a, VertexIndex b) { return std::pair(std::max(a, b), side); },
        [&](const auto& entries) {
            for (std::size_t index = 0; index < entries.size(); ++index) {
                sides.push_back(entries[index].second);
                if (index + 1 < entries.size() && entries[index + 1].first == entries[index].first) continue;
                visit(sides);
                sides.clear();
            }
        });
}

bool is_closed(const MeshData& mesh) {
    // An entry is a side's higher vertex, with its direction in the lowest bit. In a closed mesh the sorted entries
    // come in pairs that differ in that bit alone.
    bool closed = true;
    by_lower_vertex(
        mesh,
        [](std::size_t /*side*/, VertexIndex a, VertexIndex b) {
            return std::uint64_t{std::max(a, b)} << 1 | (a < b ? 1 : 0);
        },
        [&](const auto& entries) {
            closed = closed && entries.size() % 2 == 0;
            for (std::size_t index = 0; closed && index < entries.size(); index += 2)
                closed = entries[index] % 2 == 0 && entries[index + 1] == entries[index] + 1;
        });
    return closed;
}

std::vector<std::size_t> unmatched_sides(const MeshData& mesh) {
    std::vector<bool> has_no_length(mesh.corners.size());
    for_each_side(mesh, [&](std::size_t side, VertexIndex a, VertexIndex b) { has_no_length[side] = a == b; });
    std::vector<std::size_t> unmatched;
    for_each_edge(mesh, [&](std::span<const std::size_t> sides) {
        // Each side cancels the last unmatched side of its edge, if that runs the other way.
        const std::size_t before = unmatched.size();
        for (const std::size_t side : sides) {
            if (unmatched.size() > before && mesh.corners[unmatched.back()] != mesh.corners[side]) unmatched.pop_back();
            else if (!has_no_length[side]) unmatched.push_back(side);
        }
    });
    return unmatched;
}

HalfEdges::HalfEdges(const MeshData& mesh) : mesh_(mesh), opposite_(mesh.corners.size(), none) {
    face_of_.reserve(mesh.corners.size());
    for (std::size_t face = 0; face < mesh.face_count(); ++face) face_of_.resize(mesh.first_corner(face + 1), face);
    for_each_edge(mesh, [&](std::span<const std::size_t> sides) {
        if (sides.size() != 2 || from(sides[0]) == from(sides[1])) return;
        opposite_[sides[0]] = sides[1];
        opposite_[sides[1]] = sides[0];
    });
}

double HalfEdges::angle(std::size_t corner, Vec3 normal) const {
    const Vec3 here = mesh_.points[from(corner)], ahead = mesh_.points[to(corner)] - here,
               back = mesh_.points[from(previous(corner))] - here;
    const Vec3 turn = cross(ahead, back);
    const double plain = std::atan2(length(turn), dot(ahead, back));
    // Only a face of more than three corners can have a reflex angle.
    return dot(turn, normal) < 0 && mesh_.face(face(corner)).size() > 3 ? 2 * std::numbers::pi - plain : plain;
}

bool is_inside_out(const MeshData& mesh) {
    double volume = 0;
    for (std::size_t face = 0; face < mesh.face_count(); ++face)
        volume += dot(area_vector(mesh.points, mesh.face(face)),
                      mesh.points[mesh.face(face)[0]] - mesh.points[mesh.corners[0]]);
    return volume < 0;
}

std::vector<Vec3> face_normals(const MeshData& mesh) {
    std::vector<Vec3> normals(mesh.face_count());
    for (std::size_t face = 0; face < normals.size(); ++face)
        normals[face] = normalized(area_vector(mesh.points, mesh.face(face)));
    return normals;
}

} // namespace voxflow

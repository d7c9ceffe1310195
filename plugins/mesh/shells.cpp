#include "mesh/shells.hpp"

#include <voxflow/geometry/triangulation.hpp>

#include <map>

namespace voxflow::plugins::mesh {

Shells::Shells(const MeshData& source) : mesh(source), edges(source), partner(source.corners.size(), none) {
    for_each_edge(mesh, [&](std::span<const std::size_t> sides) {
        if (sides.size() > 2) crowded_edges.emplace_back(sides.begin(), sides.end());
        if (sides.size() != 2) return;
        partner[sides[0]] = sides[1];
        partner[sides[1]] = sides[0];
    });
    grow_all();
    if (crowded_edges.empty()) return;
    // The shells so far end at the crowded edges. Their directions tell which faces belong together there.
    for (const auto& sides : crowded_edges) pair_crowded_edge(sides);
    grow_all();
}

void Shells::turn(const Shell& shell) {
    for (const std::size_t face : shell.faces) turned[face] = !turned[face];
}

void Shells::grow_all() {
    all.clear();
    shell_of.assign(mesh.face_count(), none);
    turned.assign(mesh.face_count(), false);
    for (std::size_t seed = 0; seed < shell_of.size(); ++seed)
        if (shell_of[seed] == none) grow(seed);
    check_rims();
    for (Shell& shell : all) face_outwards(shell);
}

/// Adds the shell that spreads from a face, and marks the faces that must turn over to agree with it. A shell whose
/// faces cannot all agree is not closed.
void Shells::grow(std::size_t seed) {
    shell_of[seed] = all.size();
    Shell& shell = all.emplace_back(Shell{{seed}});
    for (std::size_t next = 0; next < shell.faces.size(); ++next) {
        const std::size_t face = shell.faces[next];
        for (std::size_t side = mesh.first_corner(face); side < mesh.first_corner(face + 1); ++side) {
            shell.extent.add(mesh.points[edges.from(side)]);
            if (partner[side] == none) continue;
            const std::size_t other = edges.face(partner[side]);
            const bool turns = turned[face] != (edges.from(side) == edges.from(partner[side]));
            if (shell_of[other] != none) {
                shell.closed = shell.closed && turned[other] == turns;
                continue;
            }
            shell_of[other] = shell_of[seed];
            turned[other] = turns;
            shell.faces.push_back(other);
        }
    }
}

/// A shell stays closed at the sides without a partner only if they cancel on each edge.
void Shells::check_rims() {
    std::vector<bool> is_crowded(partner.size());
    for (const auto& sides : crowded_edges) {
        std::map<std::size_t, int> balance;
        for (const std::size_t side : sides) {
            is_crowded[side] = true;
            balance[shell_of[edges.face(side)]] += rises(side) ? 1 : -1;
        }
        for (const auto& [shell, sum] : balance) all[shell].closed = all[shell].closed && sum == 0;
    }
    for (std::size_t side = 0; side < partner.size(); ++side)
        if (partner[side] == none && !is_crowded[side]) all[shell_of[edges.face(side)]].closed = false;
}

/// Turns a shell over if it encloses a negative volume. An open shell that hardly encloses anything has no outside, and
/// faces the way that most of its area did.
void Shells::face_outwards(Shell& shell) {
    double volume = 0, area = 0, agreeing = 0;
    for (const std::size_t face : shell.faces) {
        const Vec3 normal = area_vector(mesh.points, mesh.face(face)) * (turned[face] ? -0.5 : 0.5);
        volume += dot(normal, mesh.points[mesh.face(face)[0]] - shell.extent.center()) / 3;
        area += length(normal);
        agreeing += turned[face] ? 0 : length(normal);
    }
    shell.volume = std::abs(volume);
    const bool encloses = shell.closed || shell.volume > 0.01 * area * std::sqrt(area);
    if (encloses ? volume < 0 : agreeing < area / 2) turn(shell);
}

/// The sides of each closed shell pair up among themselves, and then all the others do.
void Shells::pair_crowded_edge(std::vector<std::size_t> sides) {
    const auto owner = [&](std::size_t side) { return at_side(side).closed ? shell_of[edges.face(side)] : none; };
    std::ranges::stable_sort(sides, {}, owner);
    for (auto first = sides.begin(); first != sides.end();) {
        const auto end = std::ranges::upper_bound(first, sides.end(), owner(*first), {}, owner);
        if ((end - first) % 2 == 0) pair_round_edge({first, end});
        first = end;
    }
}

/// Pairs an even number of sides like brackets, in the order of their faces round the edge, so that no pairs cross.
void Shells::pair_round_edge(std::span<const std::size_t> sides) {
    const VertexIndex low = std::min(edges.from(sides[0]), edges.to(sides[0])),
                      high = std::max(edges.from(sides[0]), edges.to(sides[0]));
    const auto tangents = tangents_of(normalized(mesh.points[high] - mesh.points[low]));
    std::vector<std::pair<double, std::size_t>> by_angle;
    for (const std::size_t side : sides) {
        const Vec3 into_face = cross(area_vector(mesh.points, mesh.face(edges.face(side))),
                                     mesh.points[edges.to(side)] - mesh.points[edges.from(side)]);
        by_angle.emplace_back(std::atan2(dot(into_face, tangents[1]), dot(into_face, tangents[0])), side);
    }
    std::ranges::sort(by_angle);

    // A closed shell has been turned outwards. Among parts of shells, the faces' own directions are the best guide.
    const bool are_pieces = !at_side(sides[0]).closed;
    const auto ends_wedge = [&](std::size_t side) {
        return are_pieces ? edges.from(side) < edges.to(side) : rises(side);
    };
    const auto join = [&](std::size_t a, std::size_t b) {
        partner[a] = b;
        partner[b] = a;
    };
    std::vector<std::size_t> waiting;
    for (const auto& [angle, side] : by_angle) {
        if (ends_wedge(side) && !waiting.empty() && !ends_wedge(waiting.back())) {
            join(side, waiting.back());
            waiting.pop_back();
        } else {
            waiting.push_back(side);
        }
    }
    // The wedges that are left reach across the angle at which the order starts.
    for (std::size_t index = 0; index < waiting.size() / 2; ++index)
        join(waiting[index], waiting[waiting.size() - 1 - index]);
}

} // namespace voxflow::plugins::mesh

#include "volume/solids/mesh_distances/probed_slivers.hpp"

#include "volume/solids/mesh_distances/polygon.hpp"
#include "volume/solids/voxels/probe.hpp"

namespace voxflow::plugins::volume {
namespace {

/// A sliver is narrower than this many voxels, and speaks for the faces within that distance of it.
constexpr double sliver_reach = 0.05;
constexpr double shortest_sliver = 2;
/// The faces of a few parts of a mesh may take turns, as a cone's side and its base do.
constexpr std::size_t remembered_slivers = 4;

} // namespace

bool ProbedSlivers::Sliver::is_beside(Vec3 point) const {
    // A face that lies a probe's depth above this one may be bare where this one is buried.
    if (std::abs(dot(point - start, normal)) > probe_depth / 2) return false;
    return length(point - start - along * std::clamp(distance_along(point), 0.0, size)) < sliver_reach;
}

void ProbedSlivers::remember(const Triangle& face, Vec3 normal, std::span<const Triangle> bare_parts) {
    const Vec3 side = face[1] - face[0];
    const double size = length(side);
    if (size < shortest_sliver || length(cross(side, face[2] - face[0])) > sliver_reach * size) return;
    Sliver sliver{face[0], side / size, normal, size};
    std::vector<std::pair<double, double>> stretches;
    for (const auto& [a, b, c] : bare_parts)
        stretches.push_back(
            std::minmax({sliver.distance_along(a), sliver.distance_along(b), sliver.distance_along(c)}));
    std::ranges::sort(stretches);
    for (auto [from, to] : stretches) {
        // A neighbour may be a little longer, and is bare to its own end.
        if (from < sliver_reach) from = -1;
        if (to > size - sliver_reach) to = size + 1;
        if (sliver.bare.empty() || from > sliver.bare.back().second + sliver_reach) sliver.bare.emplace_back(from, to);
        sliver.bare.back().second = std::max(sliver.bare.back().second, to);
    }
    if (slivers_.size() == remembered_slivers) slivers_.pop_back();
    slivers_.insert(slivers_.begin(), std::move(sliver));
}

bool ProbedSlivers::add_like_neighbour(const Triangle& face, Vec3 normal, std::vector<Triangle>& skin) const {
    const auto neighbour = std::ranges::find_if(slivers_, [&](const Sliver& sliver) {
        return dot(normal, sliver.normal) > 0.99 &&
               std::ranges::all_of(face, [&](Vec3 corner) { return sliver.is_beside(corner); });
    });
    if (neighbour == slivers_.end()) return false;
    const auto height = [&](Vec3 corner) { return neighbour->distance_along(corner); };
    for (const auto& [from, to] : neighbour->bare)
        add_fan(part_beside(part_beside({face.begin(), face.end()}, height, from, false), height, to, true), skin);
    return true;
}

} // namespace voxflow::plugins::volume

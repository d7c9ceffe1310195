#include "volume/solids/voxels/gaps.hpp"

#include "volume/solids/boxes.hpp"

#include <voxflow/core/work.hpp>
#include <voxflow/geometry/topology.hpp>

#include <map>

namespace voxflow::plugins::volume {
namespace {

/// The winding number is taken to change no faster than this at distance 1 from the rim of a gap. The bound is not
/// proven, but comes from the shapes of real gaps: the rate is 0.16 beside a straight rim, 0.32 in a slit and 0.5 in
/// the middle of a round hole.
constexpr double steepness = 0.75;

/// Returns the given sides of a mesh as triangles without area.
MeshData rims_of(const MeshData& mesh, const std::vector<std::size_t>& sides) {
    std::vector<bool> open(mesh.corners.size());
    for (const std::size_t side : sides) open[side] = true;
    MeshData rims{mesh.points, {}, {}, {}, {}};
    for_each_side(mesh, [&](std::size_t side, VertexIndex from, VertexIndex to) {
        if (open[side]) rims.corners.insert(rims.corners.end(), {from, to, to});
    });
    return rims;
}

/// Appends triangles that fill the area between a path and its chord. It halves the path again and again, so that small
/// triangles lie at the rim and a few large ones in the middle.
void fill_path(std::span<const VertexIndex> path, std::vector<VertexIndex>& corners) {
    if (path.size() < 3) return;
    const std::size_t middle = path.size() / 2;
    corners.insert(corners.end(), {path.back(), path[middle], path.front()});
    fill_path(path.first(middle + 1), corners);
    fill_path(path.subspan(middle), corners);
}

/// Chains the rims' edges into loops, and fills each loop. As many of these edges leave a vertex as arrive at it, so a
/// walk along them ends where it began.
MeshData caps_of(const MeshData& rims) {
    std::multimap<VertexIndex, VertexIndex> edges;
    for (std::size_t first = 0; first < rims.corners.size(); first += 3)
        edges.emplace(rims.corners[first], rims.corners[first + 1]);
    MeshData caps{rims.points, {}, {}, {}, {}};
    std::vector<VertexIndex> loop;
    for (auto edge = edges.begin(); edge != edges.end();) {
        const VertexIndex next = edge->second;
        loop.push_back(edge->first);
        edges.erase(edge);
        edge = edges.find(next);
        if (edge != edges.end() && next != loop.front()) continue;
        fill_path(loop, caps.corners);
        loop.clear();
        edge = edges.begin();
    }
    return caps;
}

} // namespace

Gaps::Gaps(const MeshData& mesh, const std::vector<std::size_t>& sides)
    : rims_(rims_of(mesh, sides)), caps_(caps_of(rims_)), rim_triangles_(rims_), cap_triangles_(caps_),
      rim_tree_(rim_triangles_), cap_tree_(cap_triangles_) {
    for (std::size_t index = 0; index < cap_triangles_.size(); ++index)
        area_ += length(cap_triangles_.area_vector(index)) / 2;
}

double Gaps::winding_number(Vec3 point) const { return cap_tree_.winding_number(point + Vec3{1e-5, 1e-6, 1e-7}, 4); }

std::optional<double> Gaps::steady_number(const Box& box, double reach) const {
    check_cancelled();
    const Vec3 centre = centre_of(box);
    const double radius = length(to_vec3(box.max) - centre) + reach + 1e-3;
    if (cap_tree_.nearest(centre, radius)) return std::nullopt;
    // At a distance d the number is at most area / 4πd², which is a quarter at this one.
    if (!cap_tree_.nearest(centre, radius + std::sqrt(area_ / std::numbers::pi))) return 0;
    // No cap is near, so the number is smooth here. It rounds to one value if the rims are so far away that it cannot
    // change by `room` within the radius.
    const double number = winding_number(centre);
    const double room = 0.5 - std::abs(number - std::round(number));
    if (room > 0 && !rim_tree_.nearest(centre, radius + steepness * radius / room)) return number;
    return std::nullopt;
}

void Gaps::for_each_cell(const Box& box, double reach,
                         const std::function<void(const Box&, double, bool)>& visit) const {
    if (box.count() <= 4) {
        for_each_voxel(box, [&](Index3 voxel) { visit({voxel, voxel}, winding_number(to_vec3(voxel)), true); });
        return;
    }
    if (const auto number = steady_number(box, reach)) visit(box, *number, false);
    else
        for (const Box& half : halves_of(box)) for_each_cell(half, reach, visit);
}

void Gaps::for_each_affected_box(const Box& box, int side, const std::function<void(const Box&)>& visit) const {
    const std::optional<double> number = steady_number(box, 0);
    if (number && std::lround(*number) == 0) return;
    if (number || Box::of_size(Index3::all(side), box.min).contains(box)) visit(box);
    else
        for (const Box& half : halves_of(box)) for_each_affected_box(half, side, visit);
}

} // namespace voxflow::plugins::volume

#include "volume/solids/gaps.hpp"

#include "volume/solids/boxes.hpp"

#include <voxflow/core/work.hpp>
#include <voxflow/geometry/topology.hpp>

#include <map>

namespace voxflow::plugins::volume {
namespace {

/// A bound, from the shapes of real holes and not proven, on how fast the winding number changes at distance 1 from
/// their rims: it is 0.16 beside a straight rim, 0.32 in a slit and 0.5 in the middle of a round hole.
constexpr double steepness = 0.75;

MeshData rims_of(const MeshData& mesh, const std::vector<std::size_t>& sides) {
    std::vector<bool> open(mesh.corners.size());
    for (const std::size_t side : sides) open[side] = true;
    MeshData rims{mesh.points, {}, {}, {}, {}};
    for_each_side(mesh, [&](std::size_t side, VertexIndex from, VertexIndex to) {
        if (open[side]) rims.corners.insert(rims.corners.end(), {from, to, to});
    });
    return rims;
}

/// Spans a path and its chord by halving, so that small triangles lie at the rim and few large ones in the middle.
void span(std::span<const VertexIndex> path, std::vector<VertexIndex>& corners) {
    if (path.size() < 3) return;
    const std::size_t middle = path.size() / 2;
    corners.insert(corners.end(), {path.back(), path[middle], path.front()});
    span(path.first(middle + 1), corners);
    span(path.subspan(middle), corners);
}

/// As many rim edges leave a vertex as arrive, so a walk along them ends where it began.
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
        if ((edge = edges.find(next)) != edges.end() && next != loop.front()) continue;
        span(loop, caps.corners);
        loop.clear();
        edge = edges.begin();
    }
    return caps;
}

} // namespace

Gaps::Gaps(const MeshData& mesh, const std::vector<std::size_t>& sides)
    : rims_(rims_of(mesh, sides)), caps_(caps_of(rims_)), rim_triangles_(rims_), cap_triangles_(caps_),
      rim_tree_(rim_triangles_), cap_tree_(cap_triangles_) {}

double Gaps::winding_number(Vec3 point) const { return cap_tree_.winding_number(point + Vec3{1e-5, 1e-6, 1e-7}, 4); }

void Gaps::for_each_cell(const Box& box, double reach,
                         const std::function<void(const Box&, double, bool)>& visit) const {
    if (box.count() <= 4)
        return for_each_voxel(box, [&](Index3 voxel) { visit({voxel, voxel}, winding_number(to_vec3(voxel)), true); });
    check_cancelled();
    const Vec3 centre = centre_of(box);
    const double radius = length(to_vec3(box.max) - centre) + reach + 1e-3;
    if (!cap_tree_.nearest(centre, radius)) {
        const double number = winding_number(centre), room = 0.5 - std::abs(number - std::round(number));
        if (room > 0 && !rim_tree_.nearest(centre, radius + steepness * radius / room))
            return visit(box, number, false);
    }
    for (const Box& half : halves_of(box)) for_each_cell(half, reach, visit);
}

} // namespace voxflow::plugins::volume

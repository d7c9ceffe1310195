#include "geometry/rings.hpp"

#include <map>
#include <numeric>

namespace voxflow::geometry {
namespace {

void link(Rings& rings, std::size_t from, std::size_t to) {
    rings.next[from] = to;
    rings.previous[to] = from;
}

/// Cuts off each corner that repeats the next point or is the tip of a spike.
void remove_flat_corners(Rings& rings, std::vector<CornerTriangle>& triangles) {
    std::vector<std::size_t> pending(rings.points.size());
    std::iota(pending.begin(), pending.end(), std::size_t{0});
    while (!pending.empty()) {
        const std::size_t point = pending.back(), before = rings.previous[point], after = rings.next[point];
        pending.pop_back();
        if (after == Rings::gone) continue;
        if (before == after) {
            rings.next[point] = Rings::gone;
            rings.next[after] = Rings::gone;
            continue;
        }
        const Vec2 a = rings.points[before], b = rings.points[point], c = rings.points[after];
        const bool is_flat = b == c || (a != b && (a < b) == (c < b) && orientation(a, b, c) == 0);
        if (!is_flat) continue;
        triangles.push_back({before, point, after});
        link(rings, before, after);
        rings.next[point] = Rings::gone;
        pending.insert(pending.end(), {before, after});
    }
}

/// A spoke is a side that leaves or reaches a position which several corners share.
struct Spoke {
    Vec2 towards;
    std::size_t point;
    bool leaves;
};

/// Where several corners share a position, pairs each leaving side with the next arriving one counter-clockwise.
void separate_wedges(Rings& rings, std::span<const std::size_t> corners, std::vector<CornerTriangle>& triangles) {
    const Vec2 hub = rings.points[corners.front()];
    std::vector<Spoke> spokes;
    for (const std::size_t point : corners) {
        spokes.push_back({rings.points[rings.next[point]], point, true});
        spokes.push_back({rings.points[rings.previous[point]], point, false});
    }
    // This sorts the spokes round the hub, and returns whether leaving and arriving ones take turns. Two sides that lie
    // on each other have the region on both sides of them or on neither, so both orders of such a pair are tried.
    const auto sort_to_alternate = [&](bool leaving_first) {
        std::ranges::stable_sort(spokes, [&](const Spoke& a, const Spoke& b) {
            if ((a.towards < hub) != (b.towards < hub)) return b.towards < hub;
            const int turn = orientation(hub, a.towards, b.towards);
            return turn != 0 ? turn > 0 : a.leaves != b.leaves && a.leaves == leaving_first;
        });
        return std::ranges::adjacent_find(spokes, {}, &Spoke::leaves) == spokes.end();
    };
    if (!sort_to_alternate(false) && !sort_to_alternate(true)) return;
    if (!spokes.front().leaves) std::rotate(spokes.begin(), spokes.begin() + 1, spokes.end());

    // This maps the corner at which an arriving side ended to the corner at which it will end.
    std::map<std::size_t, std::size_t> moved_to;
    std::vector<std::pair<std::size_t, std::size_t>> links;
    for (std::size_t index = 0; index < spokes.size(); index += 2) {
        const std::size_t leaving = spokes[index].point, arriving = spokes[index + 1].point;
        if (leaving == arriving) continue;
        moved_to[arriving] = leaving;
        links.emplace_back(rings.previous[arriving], leaving);
        triangles.push_back({rings.previous[arriving], arriving, leaving});
    }
    for (const auto& [from, to] : links) link(rings, from, to);
    // Those triangles have sides of zero length that form loops, and a loop of more than two must be filled.
    while (!moved_to.empty()) {
        const std::size_t first = moved_to.begin()->first;
        for (std::size_t corner = moved_to.extract(first).mapped(); corner != first;) {
            const std::size_t next = moved_to.extract(corner).mapped();
            if (next != first) triangles.push_back({first, next, corner});
            corner = next;
        }
    }
}

} // namespace

Rings untangled_rings(std::span<const Vec2> points, std::span<const std::size_t> ring_starts,
                      std::vector<CornerTriangle>& triangles) {
    Rings rings{points, std::vector<std::size_t>(points.size()), std::vector<std::size_t>(points.size())};
    for (std::size_t ring = 1; ring < ring_starts.size(); ++ring)
        for (std::size_t point = ring_starts[ring - 1]; point < ring_starts[ring]; ++point)
            link(rings, point, point + 1 < ring_starts[ring] ? point + 1 : ring_starts[ring - 1]);
    remove_flat_corners(rings, triangles);

    auto& order = rings.order;
    const auto is_gone = [&](std::size_t point) { return rings.next[point] == Rings::gone; };
    for (std::size_t point = 0; point < points.size(); ++point)
        if (!is_gone(point)) order.push_back(point);
    std::ranges::stable_sort(order, [&](std::size_t a, std::size_t b) { return points[a] < points[b]; });
    for (std::size_t begin = 0, end = 0; begin < order.size(); begin = end) {
        while (end < order.size() && points[order[end]] == points[order[begin]]) ++end;
        if (end - begin > 1) separate_wedges(rings, std::span(order).subspan(begin, end - begin), triangles);
    }
    remove_flat_corners(rings, triangles);
    std::erase_if(order, is_gone);
    return rings;
}

} // namespace voxflow::geometry

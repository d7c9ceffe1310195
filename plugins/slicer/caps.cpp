#include "slicer/caps.hpp"

#include <voxflow/core/work.hpp>
#include <voxflow/geometry/topology.hpp>
#include <voxflow/geometry/triangulation.hpp>

#include <numeric>

namespace voxflow::plugins::slicer {
namespace {

double twice_area(Vec2 a, Vec2 b, Vec2 c) { return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x); }

/// A ring as it is seen from the side on which outlines run counter-clockwise.
struct Outline {
    std::vector<VertexIndex> vertices;
    std::vector<Vec2> points = {};
    double area = 0;
    Extent box = {};

    Vec2 at(std::size_t index) const { return points[index % points.size()]; }

    bool contains(Vec2 point) const {
        if (point.x < box.min.x || point.x > box.max.x || point.y < box.min.y || point.y > box.max.y) return false;
        bool inside = false;
        for (std::size_t index = 0; index < points.size(); ++index) {
            const Vec2 a = at(index), b = at(index + 1);
            if ((a.y > point.y) != (b.y > point.y) && (orientation(a, b, point) > 0) == (b.y > a.y)) inside = !inside;
        }
        return inside;
    }
    bool contains(const Outline& other) const {
        return lowest(box.min, other.box.min) == box.min && highest(box.max, other.box.max) == box.max &&
               contains(other.middle_of_a_side());
    }
    Vec2 middle_of_a_side() const { return {(at(0).x + at(1).x) / 2, (at(0).y + at(1).y) / 2}; }

    /// How far a point sticks out from the line between its neighbours.
    double bulge(std::size_t index) const {
        const Vec2 before = at(index + points.size() - 1), after = at(index + 1);
        return twice_area(before, at(index), after) / std::hypot(after.x - before.x, after.y - before.y);
    }
};

std::vector<Outline> outlines_of(const Cut& cut, const Rings& rings, Vec3 towards) {
    std::vector<Outline> outlines;
    for (std::size_t ring = 0; ring < rings.size(); ++ring) {
        Outline& outline = outlines.emplace_back(Outline{{rings[ring].begin(), rings[ring].end()}});
        for (const VertexIndex vertex : rings[ring]) {
            outline.points.push_back(seen_from(towards, cut.position(vertex)));
            outline.box.add(Vec3{outline.points.back().x, outline.points.back().y, 0});
        }
        for (std::size_t index = 2; index < outline.points.size(); ++index)
            outline.area += twice_area(outline.at(0), outline.at(index - 1), outline.at(index));
    }
    return outlines;
}

/// A fan or a zigzag, if the ring is convex. It starts at a corner between two others where there is one, since
/// points in line with the start give triangles without area.
bool add_convex(const Outline& ring, Cap style, double tolerance, std::vector<Triangle>& triangles) {
    const std::size_t count = ring.points.size();
    std::pair<int, std::size_t> start{-1, 0};
    int reversals = 0;
    for (std::size_t index = 0; index < count; ++index) {
        if (!(ring.bulge(index) >= -tolerance)) return false;
        reversals += (ring.at(index) < ring.at(index + 1)) != (ring.at(index + 1) < ring.at(index + 2)) ? 1 : 0;
        const auto is_corner = [&](std::size_t at) { return ring.bulge(at) > tolerance ? 1 : 0; };
        if (const int rank = 3 * is_corner(index) + is_corner(index + 1) + is_corner(index + count - 1);
            rank > start.first)
            start = {rank, index};
    }
    double turning = 0;
    for (std::size_t index = 0; reversals > 2 && index < count;
         ++index) { // a star turns one way too, but more than once round
        const Vec2 a = ring.at(index), b = ring.at(index + 1), c = ring.at(index + 2);
        turning += std::atan2(twice_area(a, b, c), (b.x - a.x) * (c.x - b.x) + (b.y - a.y) * (c.y - b.y));
    }
    if (turning > 7) return false;
    const auto vertex = [&](std::size_t index) { return ring.vertices[(start.second + index) % count]; };
    for (std::size_t low = 1, high = count, turn = 0; low + 1 < high; ++turn) {
        const bool from_the_end = style == Cap::zigzag && turn % 2 == 0;
        triangles.push_back({vertex(low), vertex(from_the_end ? high - 1 : low + 1), vertex(high)});
        from_the_end ? --high : ++low;
    }
    return true;
}

/// Returns whether no triangle that matters came out flipped.
bool add_region(const std::vector<const Outline*>& outlines, bool mirrored, std::vector<Triangle>& triangles) {
    std::vector<Vec2> points;
    Rings rings;
    for (const Outline* outline : outlines) {
        for (const Vec2 point : outline->points) points.push_back(mirrored ? Vec2{point.y, point.x} : point);
        rings.add(outline->vertices);
    }
    double upright = 0, flipped = 0;
    for (const CornerTriangle& corners : triangulate_rings(points, rings.starts)) {
        const Triangle t{rings.vertices[corners[0]], rings.vertices[corners[1]], rings.vertices[corners[2]]};
        if (t[0] != t[1] && t[1] != t[2] && t[2] != t[0]) triangles.push_back(t);
        const double area = twice_area(points[corners[0]], points[corners[1]], points[corners[2]]);
        (area > 0 ? upright : flipped) += std::abs(area);
    }
    return flipped <= 1e-12 * upright;
}

/// Rings that touch may cross by a rounding error. This makes them touch exactly: near points get one position, and a
/// side that passes a point is led through it, for which a triangle without area makes up.
std::vector<Outline> touching_exactly(const std::vector<const Outline*>& outlines, double tolerance,
                                      std::vector<Triangle>& triangles) {
    std::vector<Vec3> points;
    std::vector<VertexIndex> vertices, by_x;
    for (const Outline* outline : outlines) {
        for (const Vec2 point : outline->points) points.push_back({point.x, point.y, 0});
        vertices.insert(vertices.end(), outline->vertices.begin(), outline->vertices.end());
    }
    const std::vector<VertexIndex> kept = weld_points(points, tolerance);
    for (VertexIndex index = 0; index < kept.size(); ++index)
        if (kept[index] == index) by_x.push_back(index);
    const auto x_of = [&](VertexIndex index) { return points[index].x; };
    std::ranges::stable_sort(by_x, {}, x_of);

    std::vector<Outline> result;
    std::size_t first = 0;
    for (const Outline* outline : outlines) {
        Outline& led = result.emplace_back(Outline{{}, {}, outline->area, outline->box});
        const auto add = [&](std::size_t index) {
            led.vertices.push_back(vertices[index]),
                led.points.push_back({points[kept[index]].x, points[kept[index]].y});
        };
        for (std::size_t side = 0, count = outline->points.size(); side < count; ++side) {
            if (side % 256 == 0) check_cancelled();
            const std::size_t from = first + side, to = first + (side + 1) % count;
            const Vec3 a = points[kept[from]], way = points[kept[to]] - a;
            std::vector<std::pair<double, VertexIndex>> passed;
            for (auto other = std::ranges::lower_bound(by_x, a.x + std::min(way.x, 0.0) - tolerance, {}, x_of);
                 other != by_x.end() && x_of(*other) <= a.x + std::max(way.x, 0.0) + tolerance; ++other)
                if (const double along = dot(points[*other] - a, way);
                    along > 0 && along < dot(way, way) &&
                    std::abs(cross(way, points[*other] - a).z) <= tolerance * length(way))
                    passed.emplace_back(along, *other);
            std::ranges::sort(passed);
            add(from);
            for (const auto& [along, index] : passed) {
                triangles.push_back({led.vertices.back(), vertices[to], vertices[index]});
                add(index);
            }
        }
        first += outline->points.size();
    }
    return result;
}

/// For rings that cross, as those of overlapping parts do: each outline is capped alone, with the holes that are
/// nearest to it.
void add_separately(std::vector<const Outline*> outlines, std::vector<Triangle>& triangles) {
    std::ranges::stable_sort(outlines, {}, [](const Outline* outline) { return std::abs(outline->area); });
    std::vector<std::vector<const Outline*>> regions(outlines.size());
    for (std::size_t index = 0; index < outlines.size(); ++index) {
        check_cancelled();
        std::size_t owner = index;
        for (std::size_t other = index + 1; outlines[index]->area < 0 && owner == index && other < outlines.size();
             ++other)
            if (outlines[other]->area > 0 && outlines[other]->contains(*outlines[index])) owner = other;
        regions[owner].push_back(outlines[index]);
        if (owner == index) add_region(regions[index], outlines[index]->area < 0, triangles);
    }
}

} // namespace

std::vector<Triangle> cap_triangles(const Cut& cut, const Rings& rings, Cap style) {
    std::vector<Outline> outlines = outlines_of(cut, rings, cut.plane().normal);
    if (std::accumulate(outlines.begin(), outlines.end(), 0.0,
                        [](double sum, const Outline& one) { return sum + one.area; }) < 0)
        outlines = outlines_of(cut, rings, -cut.plane().normal);
    std::vector<Vec2> holes;
    for (const Outline& outline : outlines)
        if (outline.area < 0) holes.push_back(outline.middle_of_a_side());
    std::ranges::sort(holes);

    std::vector<Triangle> triangles;
    std::vector<const Outline*> rest;
    for (const Outline& outline : outlines) {
        const auto has_hole = [&] {
            return std::any_of(std::ranges::lower_bound(holes, outline.box.min.x, {}, &Vec2::x),
                               std::ranges::upper_bound(holes, outline.box.max.x, {}, &Vec2::x),
                               [&](Vec2 hole) { return outline.contains(hole); });
        };
        const bool simple = (style == Cap::fan || style == Cap::zigzag) && outline.area > 0 && !has_hole();
        if (!simple || !add_convex(outline, style, cut.plane().tolerance, triangles)) rest.push_back(&outline);
    }
    const std::size_t done = triangles.size();
    if (add_region(rest, false, triangles)) return triangles;
    triangles.resize(done);
    const std::vector<Outline> touching = touching_exactly(rest, cut.plane().tolerance, triangles);
    std::ranges::transform(touching, rest.begin(), [](const Outline& outline) { return &outline; });
    const std::size_t flat = triangles.size();
    if (add_region(rest, false, triangles) || rest.size() == 1) return triangles;
    triangles.resize(flat);
    add_separately(rest, triangles);
    return triangles;
}

} // namespace voxflow::plugins::slicer

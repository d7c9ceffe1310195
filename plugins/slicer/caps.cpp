#include "slicer/caps.hpp"

#include <voxflow/core/work.hpp>
#include <voxflow/geometry/topology.hpp>
#include <voxflow/geometry/triangulation.hpp>

#include <numeric>

namespace voxflow::plugins::slicer {
namespace {

double twice_area(Vec2 a, Vec2 b, Vec2 c) { return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x); }

/// Holds a ring as it is seen from the side on which outer rings run counter-clockwise, and holes clockwise.
struct Outline {
    std::vector<VertexIndex> vertices;
    std::vector<Vec2> points = {};
    double area = 0; ///< This is twice the area, and is negative for a hole.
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

    /// Returns how far a point sticks out from the line between its neighbours.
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

/// Returns whether a ring turns left or runs straight at each point, and goes round only once.
bool is_convex(const Outline& ring, double tolerance) {
    const std::size_t count = ring.points.size();
    int reversals = 0;
    for (std::size_t index = 0; index < count; ++index) {
        if (!(ring.bulge(index) >= -tolerance)) return false;
        if ((ring.at(index) < ring.at(index + 1)) != (ring.at(index + 1) < ring.at(index + 2))) ++reversals;
    }
    if (reversals <= 2) return true;
    // A star also turns only one way, but its turns add up to a multiple of the 2π of a convex ring.
    double turning = 0;
    for (std::size_t index = 0; index < count; ++index) {
        const Vec2 a = ring.at(index), b = ring.at(index + 1), c = ring.at(index + 2);
        turning += std::atan2(twice_area(a, b, c), (b.x - a.x) * (c.x - b.x) + (b.y - a.y) * (c.y - b.y));
    }
    return !(turning > 7);
}

/// Returns the point at which a fan or a zigzag starts. That is a corner between two other corners where there is one,
/// since points in line with the start give triangles without area.
std::size_t best_start(const Outline& ring, double tolerance) {
    const std::size_t count = ring.points.size();
    const auto is_corner = [&](std::size_t index) { return ring.bulge(index) > tolerance ? 1 : 0; };
    std::size_t start = 0;
    int best_score = -1;
    for (std::size_t index = 0; index < count; ++index) {
        const int score = 3 * is_corner(index) + is_corner(index + 1) + is_corner(index + count - 1);
        if (score > best_score) {
            best_score = score;
            start = index;
        }
    }
    return start;
}

/// Fills a convex ring with a fan or a zigzag.
void add_convex(const Outline& ring, Cap style, double tolerance, std::vector<Triangle>& triangles) {
    const std::size_t count = ring.points.size(), start = best_start(ring, tolerance);
    const auto vertex = [&](std::size_t index) { return ring.vertices[(start + index) % count]; };
    for (std::size_t low = 1, high = count, turn = 0; low + 1 < high; ++turn) {
        const bool from_the_end = style == Cap::zigzag && turn % 2 == 0;
        triangles.push_back({vertex(low), vertex(from_the_end ? high - 1 : low + 1), vertex(high)});
        if (from_the_end) --high;
        else ++low;
    }
}

/// Triangulates the region within some outlines. Returns false if more than a trace of its area came out flipped, which
/// means that the outlines cross.
bool add_region(const std::vector<const Outline*>& outlines, bool mirrored, std::vector<Triangle>& triangles) {
    std::vector<Vec2> points;
    Rings rings;
    for (const Outline* outline : outlines) {
        for (const Vec2 point : outline->points) points.push_back(mirrored ? Vec2{point.y, point.x} : point);
        rings.add(outline->vertices);
    }
    double upright = 0, flipped = 0;
    for (const CornerTriangle& corners : triangulate_rings(points, rings.starts)) {
        const Triangle triangle{rings.vertices[corners[0]], rings.vertices[corners[1]], rings.vertices[corners[2]]};
        if (triangle[0] != triangle[1] && triangle[1] != triangle[2] && triangle[2] != triangle[0])
            triangles.push_back(triangle);
        const double area = twice_area(points[corners[0]], points[corners[1]], points[corners[2]]);
        if (area > 0) upright += area;
        else flipped += std::abs(area);
    }
    return flipped <= 1e-12 * upright;
}

/// Returns the outlines changed so that they touch exactly, since rings that touch may cross by a rounding error. Near
/// points get one position, and a side that passes a point is led through it. A triangle without area makes up for each
/// such detour.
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
        Outline& moved = result.emplace_back(Outline{{}, {}, outline->area, outline->box});
        const auto add = [&](std::size_t index) {
            moved.vertices.push_back(vertices[index]);
            moved.points.push_back({points[kept[index]].x, points[kept[index]].y});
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
                triangles.push_back({moved.vertices.back(), vertices[to], vertices[index]});
                add(index);
            }
        }
        first += outline->points.size();
    }
    return result;
}

/// Caps each outer ring alone, with the holes for which it is the smallest ring round them. This serves rings that
/// cross, as those of overlapping parts do.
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
    // The rings are seen from the side that gives them a positive area in all.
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
        if (simple && is_convex(outline, cut.plane().tolerance))
            add_convex(outline, style, cut.plane().tolerance, triangles);
        else rest.push_back(&outline);
    }
    // The other rings are triangulated together. If they cross, they are made to touch exactly, and if they still
    // cross, they are capped one by one.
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

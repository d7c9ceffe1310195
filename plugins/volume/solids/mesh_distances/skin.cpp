#include "volume/solids/mesh_distances/skin.hpp"

#include "volume/solids/boxes.hpp"
#include "volume/solids/mesh_distances/polygon.hpp"
#include "volume/solids/mesh_distances/probed_slivers.hpp"
#include "volume/solids/voxels/probe.hpp"

#include <voxflow/core/work.hpp>
#include <voxflow/volume/bricks.hpp>

namespace voxflow::plugins::volume {
namespace {

/// The probes of a face are this many voxels apart.
constexpr double probe_spacing = 2;
/// A corner is probed this many voxels inside its polygon, away from the faces that meet it there.
constexpr double corner_inset = 0.02;

Vec3 inset(Vec3 corner, Vec3 centre) {
    return corner + (centre - corner) * std::min(0.25, corner_inset / length(centre - corner));
}

/// Returns a triangle turned so that its longest side comes first.
Triangle on_longest_side(Triangle t) {
    const auto side = [&](std::size_t from) { return length(t[(from + 1) % 3] - t[from]); };
    const auto longest = std::max({0U, 1U, 2U}, [&](auto a, auto b) { return side(a) < side(b); });
    std::rotate(t.begin(), t.begin() + longest, t.end());
    return t;
}

/// Finds the *bare* part of one face, which has the solid on just one side. The rest of the face is buried.
struct Face {
    const Probe& probe;
    Vec3 normal;

    bool is_bare(Vec3 point) const {
        return probe.is_inside(point + normal * probe_depth) != probe.is_inside(point - normal * probe_depth);
    }

    /// Tells whether `is_bare` gives `bare` at all probes of a triangle. The probes are its corners, and a grid that
    /// stands on its longest side, which must come first.
    bool is_throughout(const Triangle& t, bool bare) const {
        const double width = length(t[1] - t[0]);
        if (width < 0.25) return true;
        const Vec3 centre = (t[0] + t[1] + t[2]) / 3, base = t[1] - t[0];
        if (std::ranges::any_of(t, [&](Vec3 corner) { return is_bare(inset(corner, centre)) != bare; })) return false;
        // The third corner stands above the point that is this share of the way along the base.
        const double foot = dot(t[2] - t[0], base) / (width * width);
        const Vec3 up = t[2] - t[0] - base * foot;
        const int steps = int(width / probe_spacing);
        for (int step = 0; step < steps; ++step) {
            const double along = (step + 0.5) / steps, height = along < foot ? along / foot : (1 - along) / (1 - foot);
            const int rungs = int(std::ceil(height * length(up) / probe_spacing));
            for (int rung = 0; rung < rungs; ++rung)
                if (is_bare(t[0] + base * along + up * (height * (rung + 0.5) / rungs)) != bare) return false;
            if (step % 64 == 0) check_cancelled();
        }
        return true;
    }

    /// Does the work of `trim` for a polygon so small that the edge of its buried part is as good as straight. That
    /// edge is found by bisection between the bare corners and the buried ones.
    bool trim_small(const Polygon& polygon, std::vector<Triangle>& skin) const {
        Vec3 centre;
        for (const Vec3 corner : polygon) centre += corner / double(polygon.size());
        std::vector<bool> bare;
        for (const Vec3 corner : polygon) bare.push_back(is_bare(inset(corner, centre)));
        const auto last_bare_point = [&](std::size_t from, std::size_t to) {
            Vec3 bare_end = inset(polygon[from], centre), buried_end = inset(polygon[to], centre);
            for (int halving = 0; halving < 7; ++halving) {
                const Vec3 middle = (bare_end + buried_end) / 2;
                if (is_bare(middle)) bare_end = middle;
                else buried_end = middle;
            }
            return bare_end;
        };
        add_fan(part_of(polygon, bare, last_bare_point), skin);
        return std::find(bare.begin(), bare.end(), false) == bare.end();
    }

    /// Adds the bare part of a convex polygon to the skin, and returns whether that is all of it. A large polygon is
    /// trimmed in two halves.
    bool trim(const Polygon& polygon, std::vector<Triangle>& skin) const {
        Extent extent;
        for (const Vec3 corner : polygon) extent.add(corner);
        const int axis = longest_axis(extent.max - extent.min);
        if (extent.max[axis] - extent.min[axis] <= 1.5) return trim_small(polygon, skin);
        check_cancelled();
        const double middle = extent.center()[axis];
        const std::size_t before = skin.size();
        bool whole = true;
        const auto height = [axis](Vec3 corner) { return corner[axis]; };
        for (const bool lower : {true, false})
            if (!trim(part_beside(polygon, height, middle, lower), skin)) whole = false;
        if (!whole) return false;
        // Both halves are bare, so the polygon itself replaces their many small triangles.
        skin.resize(before);
        add_fan(polygon, skin);
        return true;
    }
};

/// Returns the bare parts of a solid's triangles from `begin` up to `end`.
std::vector<Triangle> bare_parts_of(const Solid& solid, const Probe& probe, std::size_t begin, std::size_t end) {
    std::vector<Triangle> parts;
    ProbedSlivers probed;
    for (std::size_t index = begin; index < end; ++index) {
        const Triangle t = solid.triangles()[index];
        const Face face{probe, normalized(solid.triangles().area_vector(index))};
        if (face.normal == Vec3{} || probed.add_like_neighbour(t, face.normal, parts)) continue;
        const std::size_t before = parts.size();
        const Triangle turned = on_longest_side(t);
        const bool bare = face.is_bare((t[0] + t[1] + t[2]) / 3);
        if (!face.is_throughout(turned, bare)) face.trim({t.begin(), t.end()}, parts);
        else if (bare) parts.push_back(t);
        probed.remember(turned, face.normal, std::span(parts).subspan(before));
    }
    return parts;
}

/// Returns patches that cover the boundary where it runs across a gap. There is one at each edge between two voxels of
/// the box along which the mask changes because the caps' winding number passes a half. A patch is a triangle a little
/// wider than a voxel, square to the gradient of that number.
std::vector<Triangle> patches_in(const Box& box, const Gaps& gaps, const Volume& mask) {
    std::vector<Triangle> patches;
    std::optional<Block> inside;
    const auto wrapped = [](double number) { return number - std::round(number); };
    gaps.for_each_cell(box, 1, [&](const Box& cell, double number, bool close) {
        if (!close) return;
        if (!inside) inside = mask.read(box.grown(1));
        const std::array<Index3, 3> steps{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
        const auto changes = [&](Index3 step) { return inside->at(cell.min) != inside->at(cell.min + step); };
        if (std::ranges::none_of(steps, changes)) return;
        const double here = wrapped(number);
        const auto rise = [&](Index3 step) { return wrapped(gaps.winding_number(to_vec3(cell.min + step)) - here); };
        const Vec3 gradient{rise(steps[0]), rise(steps[1]), rise(steps[2])}, normal = normalized(gradient);
        const Vec3 across = normalized(cross(normal, std::abs(normal.x) < 0.6 ? Vec3{1, 0, 0} : Vec3{0, 1, 0})) * 0.5;
        const Vec3 along = cross(normal, across) * std::numbers::sqrt3;
        for (int axis = 0; axis < 3; ++axis) {
            const Index3 step = steps[std::size_t(axis)];
            if (!changes(step) || std::abs(here + gradient[axis]) < 0.5) continue;
            const Vec3 at = to_vec3(cell.min) + to_vec3(step) * ((0.5 - std::abs(here)) / std::abs(gradient[axis]));
            patches.push_back({at + across * 2, at - across + along, at - across - along});
        }
    });
    return patches;
}

} // namespace

std::vector<Triangle> skin_of(const Solid& solid, const Volume& mask) {
    std::vector<Triangle> skin;
    const auto append = [&](const std::vector<Triangle>& part) { skin.insert(skin.end(), part.begin(), part.end()); };
    const Probe probe(solid);
    const std::size_t count = solid.own_triangle_count(), chunk_size = 1 + count / 1024;
    const auto bare_parts = [&](std::size_t chunk) {
        return bare_parts_of(solid, probe, chunk * chunk_size, std::min(count, (chunk + 1) * chunk_size));
    };
    in_order((count + chunk_size - 1) / chunk_size, bare_parts, append);
    if (solid.gaps() == nullptr) return skin;
    const BrickPlan plan = plan_bricks({mask}, {1});
    in_order(
        plan.size(),
        [&](std::size_t index) {
            return plan[index].tile ? std::vector<Triangle>() : patches_in(plan[index].box, *solid.gaps(), mask);
        },
        append);
    return skin;
}

} // namespace voxflow::plugins::volume

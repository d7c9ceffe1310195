#include "volume/solids/skin.hpp"

#include "volume/solids/boxes.hpp"

#include <voxflow/core/work.hpp>
#include <voxflow/geometry/column_grid.hpp>
#include <voxflow/volume/bricks.hpp>

namespace voxflow::plugins::volume {
namespace {

// In voxels.
constexpr double probe_depth = 1e-3; ///< faces nearer to each other than this touch
constexpr double probe_spacing = 2;
constexpr double corner_inset = 0.02;

using Polygon = std::vector<Vec3>;

void add_fan(const Polygon& polygon, std::vector<Triangle>& skin) {
    for (std::size_t corner = 2; corner < polygon.size(); ++corner)
        skin.push_back({polygon[0], polygon[corner - 1], polygon[corner]});
}

/// The part of a convex polygon whose corners are `kept`. `cut(a, b)` gives the end of it between two corners.
template <class Cut>
Polygon part_of(const Polygon& polygon, const std::vector<bool>& kept, Cut cut) {
    Polygon part;
    for (std::size_t corner = 0; corner < polygon.size(); ++corner) {
        const std::size_t next = (corner + 1) % polygon.size();
        if (kept[corner]) part.push_back(polygon[corner]);
        if (kept[corner] != kept[next]) part.push_back(kept[corner] ? cut(corner, next) : cut(next, corner));
    }
    return part;
}

Vec3 inset(Vec3 corner, Vec3 centre) {
    return corner + (centre - corner) * std::min(0.25, corner_inset / length(centre - corner));
}

/// Finds the part of one face that has the solid on just one side.
struct Face {
    const Solid& solid;
    const ColumnGrid& columns;
    Vec3 normal;

    bool is_inside(Vec3 point) const {
        const double caps = solid.gaps() != nullptr ? solid.gaps()->winding_number(point) : 0;
        return std::abs(columns.winding_number(point).value_or(0) - caps) > 0.5;
    }
    bool is_bare(Vec3 point) const {
        return is_inside(point + normal * probe_depth) != is_inside(point - normal * probe_depth);
    }

    /// Whether all probes of the triangle give `bare`.
    bool is_throughout(Triangle t, bool bare) const {
        const auto side = [&](std::size_t from) { return length(t[(from + 1) % 3] - t[from]); };
        std::rotate(t.begin(), t.begin() + std::max({0U, 1U, 2U}, [&](auto a, auto b) { return side(a) < side(b); }),
                    t.end());
        const double width = side(0);
        if (width < 0.25) return true;
        const Vec3 centre = (t[0] + t[1] + t[2]) / 3, base = t[1] - t[0];
        if (std::ranges::any_of(t, [&](Vec3 corner) { return is_bare(inset(corner, centre)) != bare; })) return false;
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

    /// For a piece so small that the buried part's edge is as good as straight.
    bool trim_small(const Polygon& piece, std::vector<Triangle>& skin) const {
        Vec3 centre;
        for (const Vec3 corner : piece) centre += corner / double(piece.size());
        std::vector<bool> bare;
        for (const Vec3 corner : piece) bare.push_back(is_bare(inset(corner, centre)));
        add_fan(part_of(piece, bare,
                        [&](std::size_t from, std::size_t to) {
                            Vec3 on = inset(piece[from], centre), off = inset(piece[to], centre);
                            for (int halving = 0; halving < 7; ++halving) {
                                const Vec3 middle = (on + off) / 2;
                                (is_bare(middle) ? on : off) = middle;
                            }
                            return on;
                        }),
                skin);
        return std::find(bare.begin(), bare.end(), false) == bare.end();
    }

    /// Adds the bare part of a convex piece, and returns whether that is all of it.
    bool trim(const Polygon& piece, std::vector<Triangle>& skin) const {
        Extent extent;
        for (const Vec3 corner : piece) extent.add(corner);
        const int axis = longest_axis(extent.max - extent.min);
        if (extent.max[axis] - extent.min[axis] <= 1.5) return trim_small(piece, skin);
        check_cancelled();
        const double middle = extent.center()[axis];
        const std::size_t before = skin.size();
        bool whole = true;
        for (const bool lower : {true, false}) {
            std::vector<bool> kept;
            for (const Vec3 corner : piece) kept.push_back((corner[axis] < middle) == lower);
            const auto cut = [&](std::size_t from, std::size_t to) {
                const Vec3 along = piece[to] - piece[from];
                return piece[from] + along * ((middle - piece[from][axis]) / along[axis]);
            };
            whole = trim(part_of(piece, kept, cut), skin) && whole;
        }
        if (!whole) return false;
        skin.resize(before);
        add_fan(piece, skin);
        return true;
    }
};

/// A patch, a little wider than a voxel, at each place where the mask changes as the caps' winding number passes a
/// half.
std::vector<Triangle> membranes_in(const Box& box, const Gaps& gaps, const Volume& mask) {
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
    const ColumnGrid columns(solid.triangles(), 2);
    const std::size_t count = solid.own_triangle_count(), grain = 1 + count / 1024;
    in_order((count + grain - 1) / grain,
             [&](std::size_t batch) {
                 std::vector<Triangle> part;
                 for (std::size_t index = batch * grain; index < std::min(count, (batch + 1) * grain); ++index) {
                     const Triangle t = solid.triangles()[index];
                     const Face face{solid, columns, normalized(solid.triangles().area_vector(index))};
                     if (face.normal == Vec3{}) continue;
                     const bool bare = face.is_bare((t[0] + t[1] + t[2]) / 3);
                     if (!face.is_throughout(t, bare)) face.trim({t.begin(), t.end()}, part);
                     else if (bare) part.push_back(t);
                 }
                 return part;
             },
             append);
    if (solid.gaps() == nullptr) return skin;
    const BrickPlan plan = plan_bricks({mask}, {1});
    in_order(
        plan.size(),
        [&](std::size_t index) {
            return plan[index].tile ? std::vector<Triangle>() : membranes_in(plan[index].box, *solid.gaps(), mask);
        },
        append);
    return skin;
}

} // namespace voxflow::plugins::volume

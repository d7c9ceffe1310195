#include "geometry/rings.hpp"

#include <bit>
#include <deque>
#include <tuple>

namespace voxflow::geometry {
namespace {

constexpr std::size_t none = SIZE_MAX;

/// Returns whether d is inside the circle through a, b and c, by more than rounding could explain.
bool clearly_in_circle(Vec2 a, Vec2 b, Vec2 c, Vec2 d) {
    const auto lifted = [&](Vec2 point) {
        const double x = point.x - d.x, y = point.y - d.y;
        return Vec3{x, y, x * x + y * y};
    };
    const std::array<Vec3, 3> rows{lifted(a), lifted(b), lifted(c)};
    double value = 0, size = 0;
    for (std::size_t index = 0; index < 3; ++index) {
        const Vec3 u = rows[(index + 1) % 3], v = rows[(index + 2) % 3];
        value += rows[index].z * (u.x * v.y - u.y * v.x);
        size += rows[index].z * (std::abs(u.x * v.y) + std::abs(u.y * v.x));
    }
    return value > 1e-10 * size;
}

/// Returns for each side the one that runs the other way, or `none`. A side's number is 3 * triangle + its first
/// corner.
std::vector<std::size_t> opposite_sides(std::span<const CornerTriangle> triangles) {
    std::vector<std::tuple<std::size_t, std::size_t, std::size_t>> sides;
    sides.reserve(3 * triangles.size());
    for (std::size_t side = 0; side < 3 * triangles.size(); ++side) {
        const auto [low, high] = std::minmax(triangles[side / 3][side % 3], triangles[side / 3][(side + 1) % 3]);
        sides.emplace_back(low, high, side);
    }
    std::ranges::sort(sides);
    std::vector<std::size_t> opposite(sides.size(), none);
    for (std::size_t index = 1; index < sides.size(); ++index) {
        const auto [low, high, side] = sides[index];
        const auto [other_low, other_high, other] = sides[index - 1];
        if (low != other_low || high != other_high || triangles[side / 3][side % 3] == triangles[other / 3][other % 3])
            continue;
        opposite[side] = other;
        opposite[other] = side;
        ++index;
    }
    return opposite;
}

} // namespace

void flip_towards_delaunay(std::span<const Vec2> points, std::span<CornerTriangle> triangles) {
    std::vector<std::size_t> opposite = opposite_sides(triangles);
    std::deque<std::size_t> pending;
    for (std::size_t side = 0; side < opposite.size(); ++side)
        if (opposite[side] < side) pending.push_back(side);
    const auto after = [](std::size_t side) { return side % 3 == 2 ? side - 2 : side + 1; };
    const auto corner = [&](std::size_t side) -> std::size_t& { return triangles[side / 3][side % 3]; };
    const auto make_opposite = [&](std::size_t side, std::size_t other) {
        opposite[side] = other;
        if (other != none) opposite[other] = side;
    };

    std::size_t budget = 4 * triangles.size() * std::bit_width(triangles.size());
    while (budget > 0 && !pending.empty()) {
        // A side is named for the points that it joins. The edge from a to b has c on its left and d on its right.
        const std::size_t ab = pending.front(), ba = opposite[ab];
        pending.pop_front();
        if (ba == none) continue;
        const std::size_t bc = after(ab), ca = after(bc), ad = after(ba), db = after(ad);
        const Vec2 a = points[corner(ab)], b = points[corner(bc)], c = points[corner(ca)], d = points[corner(db)];
        if (!clearly_in_circle(a, b, c, d) || orientation(a, d, c) <= 0 || orientation(b, c, d) <= 0) continue;
        // The triangle a, b, c becomes a, d, c, and the triangle b, a, d becomes b, c, d.
        corner(bc) = corner(db);
        corner(ad) = corner(ca);
        const std::size_t beyond_ad = opposite[ad], beyond_bc = opposite[bc];
        make_opposite(ab, beyond_ad);
        make_opposite(ba, beyond_bc);
        make_opposite(bc, ad);
        pending.insert(pending.end(), {ab, ca, ba, db});
        --budget;
    }
}

} // namespace voxflow::geometry

#pragma once

#include <voxflow/core/vector.hpp>

#include <compare>

/// The orientation tests here have exact signs, as long as no product overflows or underflows. Plain doubles decide
/// where their error bound allows, and exact sums of doubles decide the rest (Shewchuk, "Adaptive Precision
/// Floating-Point Arithmetic", 1997).
namespace voxflow {

struct Vec2 {
    double x = 0, y = 0;
    friend auto operator<=>(const Vec2&, const Vec2&) = default;
};

namespace detail {
int exact_orientation(Vec2 a, Vec2 b, Vec2 c);
int exact_orientation(Vec3 a, Vec3 b, Vec3 c, Vec3 d);
} // namespace detail

/// Returns 1 if a, b and c turn counter-clockwise, -1 if they turn clockwise, and 0 if they are on one line.
inline int orientation(Vec2 a, Vec2 b, Vec2 c) {
    const double left = (a.x - c.x) * (b.y - c.y), right = (a.y - c.y) * (b.x - c.x);
    if (std::abs(left - right) > 0x1p-51 * (std::abs(left) + std::abs(right))) return left > right ? 1 : -1;
    return detail::exact_orientation(a, b, c);
}

/// Returns 1 if d is on the side from which a, b and c look counter-clockwise, -1 if it is on the other side, and 0 if
/// it is in their plane.
inline int orientation(Vec3 a, Vec3 b, Vec3 c, Vec3 d) {
    const Vec3 u = b - a, v = c - a, w = d - a;
    const double volume = dot(cross(u, v), w);
    const double size = (std::abs(u.y * v.z) + std::abs(u.z * v.y)) * std::abs(w.x) +
                        (std::abs(u.z * v.x) + std::abs(u.x * v.z)) * std::abs(w.y) +
                        (std::abs(u.x * v.y) + std::abs(u.y * v.x)) * std::abs(w.z);
    if (std::abs(volume) > 0x1p-50 * size) return volume > 0 ? 1 : -1;
    return detail::exact_orientation(a, b, c, d);
}

/// Returns the point without its coordinate on one axis, as it is seen from that axis's positive end.
constexpr Vec2 seen_along(int axis, Vec3 point) { return {point[(axis + 1) % 3], point[(axis + 2) % 3]}; }

} // namespace voxflow

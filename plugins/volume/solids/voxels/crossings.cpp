#include "volume/solids/voxels/crossings.hpp"

#include <voxflow/geometry/predicates.hpp>

// A triangle is rasterised as seen along x. Each place is first estimated in floating point, and exact predicates
// decide only where the estimate is too near a whole number to be trusted.
namespace voxflow::plugins::volume {
namespace {

/// This bound is far above the relative error of the estimates below.
constexpr double rounding = 0x1p-46;

/// Rounds up, without the library call that `std::ceil` costs on a plain x86-64.
int ceiling(double value) {
    const int whole = int(value);
    return whole + (whole < value ? 1 : 0);
}

/// Returns the least whole number for which `is_past` holds. The place at which it begins to hold is within `doubt` of
/// `estimate`, and between `least` and `most`.
template <class IsPast>
[[gnu::always_inline]] inline int first_past(double estimate, double doubt, double least, double most, IsPast is_past) {
    // The order of the arguments matters: an estimate that is NaN gives the limits.
    int low = ceiling(std::min(most, std::max(least, estimate - doubt)));
    int high = ceiling(std::max(least, std::min(most, estimate + doubt)));
    while (low < high) {
        const int middle = low + (high - low) / 2;
        if (is_past(middle)) high = middle;
        else low = middle + 1;
    }
    return low;
}

/// An edge is seen along x here, and runs from its lower end in z to its upper one.
class Edge {
public:
    Edge(Vec3 from, Vec3 to)
        : from_{from.y, from.z}, to_{to.y, to.z}, slope_((to.y - from.y) / (to.z - from.z)),
          least_(std::min(from.y, to.y)), most_(std::max(from.y, to.y)),
          doubt_(rounding * (std::abs(from.y) + std::abs(to.y))) {}

    /// Returns the first y in a slice that is on the edge or past it.
    int first_row(int z) const {
        return first_past(from_.x + (z - from_.y) * slope_, doubt_, least_, most_, [&](int y) {
            return orientation(from_, to_, {double(y), double(z)}) <= 0;
        });
    }

private:
    Vec2 from_, to_;
    double slope_, least_, most_, doubt_;
};

} // namespace

void append_crossings(const Triangle& triangle, const Box& rows, std::vector<Crossing>& crossings) {
    Vec3 a = triangle[0], b = triangle[1], c = triangle[2];
    const Extent extent = extent_of(triangle);
    const Vec3 low = extent.min, high = extent.max, size = high - low;
    const int begin_z = std::max(rows.min.z, ceiling(low.z)), end_z = std::min(rows.max.z + 1, ceiling(high.z));
    if (begin_z >= end_z || ceiling(low.y) == ceiling(high.y)) return;
    const int facing = orientation(seen_along(0, a), seen_along(0, b), seen_along(0, c));
    if (facing == 0) return;

    const Vec3 normal = cross(b - a, c - a);
    const double along_y = -normal.y / normal.x, along_z = -normal.z / normal.x;
    const double doubt =
        rounding * (size.x * size.y * size.z / std::abs(normal.x) + std::abs(low.x) + std::abs(high.x));
    // With the corners sorted by z, each slice meets the edge from a to c and one of the other two.
    if (b.z < a.z) std::swap(a, b);
    if (c.z < b.z) std::swap(b, c);
    if (b.z < a.z) std::swap(a, b);
    const Edge whole(a, c), lower(a, b), upper(b, c);
    for (int z = begin_z; z < end_z; ++z) {
        const int one = whole.first_row(z), other = (z < b.z ? lower : upper).first_row(z);
        const int end_y = std::min(rows.max.y + 1, std::max(one, other));
        const int row_of_zero = (z - rows.min.z) * rows.size().y - rows.min.y;
        const double start = a.x + along_z * (z - a.z);
        for (int y = std::max(rows.min.y, std::min(one, other)); y < end_y; ++y) {
            const int x = first_past(start + along_y * (y - a.y), doubt, low.x, high.x, [&](int middle) {
                return orientation(triangle[0], triangle[1], triangle[2], to_vec3({middle, y, z})) != -facing;
            });
            crossings.push_back({x, std::uint16_t(row_of_zero + y), std::int16_t(-facing)});
        }
    }
}

} // namespace voxflow::plugins::volume

#include "bevel/corner_patch.hpp"

#include <voxflow/core/work.hpp>

#include <numeric>

namespace voxflow::plugins::bevel {
namespace {

/// Returns the point of the patch at `place` in a flat, regular polygon, on whose outline the rim's points have
/// `places`.
///
/// Blending the rim by mean value coordinates (Floater, 2003) gives a slack membrane, which must be lifted. On a sphere
/// of radius R, the blend has sunk by R (1 - |N|), where N is the blended normal. The covariance of the positions and
/// the normals is R (1 - |N|²), so the point is lifted by that covariance divided by 1 + |N|.
SurfacePoint blended(std::span<const SurfacePoint> rim, std::span<const Vec3> places, Vec3 place) {
    const auto half_tangent = [&](std::size_t index) {
        const Vec3 a = places[index] - place, b = places[(index + 1) % places.size()] - place;
        return cross(a, b).z / (length(a) * length(b) + dot(a, b));
    };
    Vec3 position, normal;
    double total = 0, product = 0, before = half_tangent(rim.size() - 1);
    for (std::size_t index = 0; index < rim.size(); ++index) {
        const double after = half_tangent(index);
        const double weight = (before + after) / length(places[index] - place);
        before = after;
        const Vec3 offset = rim[index].position - rim.front().position;
        total += weight;
        position += offset * weight;
        normal += rim[index].normal * weight;
        product += dot(offset, rim[index].normal) * weight;
    }
    position = position / total;
    normal = normal / total;
    const double lift = (product / total - dot(position, normal)) / (1 + length(normal));
    return {rim.front().position + (position + normalized(normal) * lift), normalized(normal)};
}

} // namespace

CornerPatch corner_patch(std::vector<SurfacePoint> rim, std::size_t segments) {
    const std::size_t sides = rim.size() / segments, rim_size = rim.size();
    // This returns the point at some share of the way along one side of the regular polygon.
    const auto place = [&](std::size_t side, double share) {
        const auto [x0, y0] = cosine_and_sine(360.0 * double(side) / double(sides));
        const auto [x1, y1] = cosine_and_sine(360.0 * double(side + 1) / double(sides));
        return Vec3{std::lerp(x0, x1, share), std::lerp(y0, y1, share), 0};
    };
    std::vector<Vec3> places;
    for (std::size_t index = 0; segments > 1 && index < rim_size; ++index)
        places.push_back(place(index / segments, double(index % segments) / double(segments)));

    CornerPatch patch{std::move(rim), {}};
    // Each round adds a ring of points within the last one, with two segments fewer on each side, and the quads between
    // them. `outer` is the first point of the outer ring, and `count` is its number of segments on each side.
    std::size_t outer = 0, count = segments;
    for (; count > 1; count -= 2) {
        const std::size_t inner = patch.points.size(), inner_count = count - 2;
        const std::size_t inner_size = std::max<std::size_t>(1, sides * inner_count);
        for (std::size_t index = 0; index < inner_size; ++index) {
            if (index % 64 == 63) check_cancelled();
            Vec3 where; // A ring without segments is a single point in the middle.
            if (inner_count > 0)
                where = place(index / inner_count, double(index % inner_count) / double(inner_count)) *
                        (double(inner_count) / double(segments));
            patch.points.push_back(blended(std::span(patch.points).first(rim_size), places, where));
        }
        for (std::size_t side = 0; side < sides; ++side) {
            const auto out = [&](std::size_t step) { return outer + (side * count + step) % (sides * count); };
            const auto in = [&](std::size_t step) { return inner + (side * inner_count + step) % inner_size; };
            for (std::size_t step = 0; step < inner_count; ++step)
                patch.faces.push_back({out(step + 1), out(step + 2), in(step + 1), in(step)});
            patch.faces.push_back({out(count), out(count + 1), in(inner_count), out(count - 1)});
        }
        outer = inner;
    }
    // An odd number of segments leaves a polygon in the middle.
    if (count == 1) {
        auto& middle = patch.faces.emplace_back(sides);
        std::iota(middle.begin(), middle.end(), outer);
    }
    return patch;
}

} // namespace voxflow::plugins::bevel

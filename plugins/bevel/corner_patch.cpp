#include "bevel/corner_patch.hpp"

#include <voxflow/core/work.hpp>

#include <numeric>

namespace voxflow::plugins::bevel {
namespace {

/// Blends the rim by mean value coordinates (Floater, 2003) in a flat, regular polygon. That gives a slack membrane.
/// On a sphere of radius R, the blended normal N is short by just what the blend has sunk, R (1 - |N|), and the
/// covariance of positions and normals is R (1 - |N|²), so the point is lifted by the one over 1 + |N|.
SurfacePoint blended(std::span<const SurfacePoint> rim, std::span<const Vec3> places, Vec3 place) {
    const auto half_tangent = [&](std::size_t index) {
        const Vec3 a = places[index] - place, b = places[(index + 1) % places.size()] - place;
        return cross(a, b).z / (length(a) * length(b) + dot(a, b));
    };
    Vec3 position, normal;
    double total = 0, product = 0, before = half_tangent(rim.size() - 1);
    for (std::size_t index = 0; index < rim.size(); ++index) {
        const double after = half_tangent(index),
                     weight = (std::exchange(before, after) + after) / length(places[index] - place);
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
    const auto place = [&](std::size_t side, double share) {
        const auto [x0, y0] = cosine_and_sine(360.0 * double(side) / double(sides));
        const auto [x1, y1] = cosine_and_sine(360.0 * double(side + 1) / double(sides));
        return Vec3{std::lerp(x0, x1, share), std::lerp(y0, y1, share), 0};
    };
    std::vector<Vec3> places;
    for (std::size_t index = 0; segments > 1 && index < rim_size; ++index)
        places.push_back(place(index / segments, double(index % segments) / double(segments)));

    CornerPatch patch{std::move(rim), {}};
    std::size_t outer = 0, count = segments; // the ring's first point, and its segments on each side
    for (; count > 1; count -= 2) {
        const std::size_t inner = patch.points.size(), inner_count = count - 2,
                          inner_size = std::max<std::size_t>(1, sides * inner_count);
        for (std::size_t index = 0; index < inner_size; ++index) {
            if (index % 64 == 63) check_cancelled();
            const Vec3 where = inner_count == 0
                                   ? Vec3{}
                                   : place(index / inner_count, double(index % inner_count) / double(inner_count)) *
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
    if (count == 1) {
        auto& middle = patch.faces.emplace_back(sides);
        std::iota(middle.begin(), middle.end(), outer);
    }
    return patch;
}

} // namespace voxflow::plugins::bevel

#include "volume/particles/point_spacing.hpp"

#include <voxflow/core/work.hpp>

#include <queue>

namespace voxflow::plugins::volume {
namespace {

constexpr std::size_t neighbours_within_spacing = 6, most_points_tried = 101;

double distance_to_last_neighbour(std::span<const Vec3> points, Vec3 from) {
    std::priority_queue<double> nearest;
    for (const Vec3 point : points) {
        const double square = dot(point - from, point - from);
        if (!(square > 0) || (nearest.size() == neighbours_within_spacing && square >= nearest.top())) continue;
        nearest.push(square);
        if (nearest.size() > neighbours_within_spacing) nearest.pop();
    }
    return nearest.empty() ? 0 : std::sqrt(nearest.top());
}

} // namespace

std::optional<double> point_spacing(std::span<const Vec3> points) {
    if (points.empty()) return std::nullopt;
    std::vector<double> distances(std::min(points.size(), most_points_tried));
    parallel_for(distances.size(), [&](std::size_t index) {
        distances[index] = distance_to_last_neighbour(points, points[index * points.size() / distances.size()]);
    });
    std::ranges::sort(distances);
    const double median = distances[distances.size() / 2];
    return median > 0 && std::isfinite(median) ? std::optional(median) : std::nullopt;
}

} // namespace voxflow::plugins::volume

#include "distances/parts/point_tree.hpp"

#include <voxflow/core/work.hpp>

#include <algorithm>
#include <array>
#include <tuple>

namespace voxflow::plugins::distances::parts {
namespace {

/// A node with no more points than this has no children.
constexpr std::size_t few_points = 32;

double squared_gap(const Extent& extent, Vec3 place) {
    const Vec3 gap = highest(highest(extent.min - place, place - extent.max), Vec3{});
    return dot(gap, gap);
}

} // namespace

PointTree::PointTree(std::vector<NumberedPoint> points) : points_(std::move(points)) {
    std::size_t compared = 0;
    std::ranges::sort(points_, [&](const NumberedPoint& a, const NumberedPoint& b) {
        if (++compared % 0x100000 == 0) check_cancelled();
        return std::tie(a.position.x, a.position.y, a.position.z, a.number) <
               std::tie(b.position.x, b.position.y, b.position.z, b.number);
    });
    const auto coincide = [](const NumberedPoint& a, const NumberedPoint& b) { return a.position == b.position; };
    points_.erase(std::unique(points_.begin(), points_.end(), coincide), points_.end());
    build(0, points_);
}

void PointTree::build(std::size_t node, std::span<NumberedPoint> points) {
    Extent extent;
    for (const NumberedPoint& point : points) extent.add(point.position);
    extents_.resize(std::max(extents_.size(), node + 1));
    extents_[node] = extent;
    if (points.size() <= few_points) return;
    check_cancelled();
    const Vec3 size = extent.max - extent.min;
    const int axis = std::max({0, 1, 2}, [&](int a, int b) { return size[a] < size[b]; });
    const std::size_t half = points.size() / 2;
    std::nth_element(
        points.begin(), points.begin() + std::ptrdiff_t(half), points.end(),
        [&](const NumberedPoint& a, const NumberedPoint& b) { return a.position[axis] < b.position[axis]; });
    build(2 * node + 1, points.first(half));
    build(2 * node + 2, points.subspan(half));
}

/// Calls `visit(point, squared distance)` for the points within the radius, which it may shrink.
template <class Visit>
void PointTree::search(std::size_t node, std::span<const NumberedPoint> points, Vec3 place,
                       const double& squared_radius, const Visit& visit) const {
    if (squared_gap(extents_[node], place) > squared_radius) return;
    if (points.size() <= few_points) {
        for (const NumberedPoint& point : points)
            if (const double squared = dot(point.position - place, point.position - place); squared <= squared_radius)
                visit(point, squared);
        return;
    }
    const std::array halves{points.first(points.size() / 2), points.subspan(points.size() / 2)};
    const std::size_t child = 2 * node + 1;
    const std::size_t nearer = squared_gap(extents_[child + 1], place) < squared_gap(extents_[child], place) ? 1 : 0;
    for (const std::size_t half : {nearer, 1 - nearer})
        search(child + half, halves[half], place, squared_radius, visit);
}

double PointTree::distance_from(Vec3 place) const {
    double least = std::numeric_limits<double>::infinity();
    search(0, points_, place, least, [&](const NumberedPoint&, double squared) { least = squared; });
    return std::sqrt(least);
}

std::vector<NumberedPoint> PointTree::within(double radius, Vec3 place) const {
    std::vector<NumberedPoint> found;
    search(0, points_, place, radius * radius, [&](const NumberedPoint& point, double) { found.push_back(point); });
    return found;
}

} // namespace voxflow::plugins::distances::parts

#include "volume/particles/ball_tree.hpp"

#include "volume/solids/boxes.hpp"

#include <voxflow/core/work.hpp>

#include <bit>

namespace voxflow::plugins::volume {
namespace {

constexpr std::size_t balls_per_node = 48;

/// Makes a radius safely larger or smaller than the rounding of distances in float32 can.
double slack_of(double radius) { return 1e-3 + 1e-6 * radius; }

/// Returns the test of whether balls may come within a distance of a box.
auto comes_near(const Box& box, double distance) {
    return [low = to_vec3(box.min), high = to_vec3(box.max), distance](const Extent& centres, double radius) {
        const Vec3 gap = highest(highest(low - centres.max, centres.min - high), Vec3{});
        const double reach = radius + distance + slack_of(radius);
        return dot(gap, gap) < reach * reach;
    };
}

} // namespace

BallTree::BallTree(std::vector<Ball> balls)
    : balls_(std::move(balls)), nodes_(2 * std::bit_ceil(balls_.size() / balls_per_node + 1) - 1) {
    nodes_.front().end = balls_.size();
    for (std::size_t count = 1; count <= nodes_.size(); count *= 2)
        parallel_ranges(count, count / 64 + 1, [&](std::size_t begin, std::size_t end) {
            for (std::size_t index = begin; index < end; ++index) split(count - 1 + index);
        });
}

void BallTree::split(std::size_t number) {
    Node& node = nodes_[number];
    const auto ball = [&](std::size_t index) { return balls_.begin() + std::ptrdiff_t(index); };
    Extent centres;
    double greatest_radius = 0;
    std::for_each(ball(node.begin), ball(node.end), [&](const Ball& one) {
        centres.add(one.centre);
        greatest_radius = std::max(greatest_radius, one.radius);
    });
    node.centres = centres;
    node.greatest_radius = greatest_radius;
    if (2 * number + 1 >= nodes_.size()) return;

    const std::size_t middle = (node.begin + node.end) / 2;
    const auto along = std::array{&Vec3::x, &Vec3::y, &Vec3::z}[std::size_t(longest_axis(centres.max - centres.min))];
    std::nth_element(ball(node.begin), ball(middle), ball(node.end),
                     [along](const Ball& a, const Ball& b) { return a.centre.*along < b.centre.*along; });
    nodes_[2 * number + 1] = {node.begin, middle};
    nodes_[2 * number + 2] = {middle, node.end};
}

template <class MayHold, class Test>
bool BallTree::any_of(std::size_t number, const MayHold& may_hold, const Test& test) const {
    const Node& node = nodes_[number];
    if (node.begin == node.end || !may_hold(node.centres, node.greatest_radius)) return false;
    if (2 * number + 1 < nodes_.size())
        return any_of(2 * number + 1, may_hold, test) || any_of(2 * number + 2, may_hold, test);
    return std::any_of(balls_.data() + node.begin, balls_.data() + node.end, [&](const Ball& ball) {
        return may_hold(Extent{ball.centre, ball.centre}, ball.radius) && test(ball);
    });
}

bool BallTree::has_near(const Box& box, double distance) const {
    return any_of(0, comes_near(box, distance), [](const Ball&) { return true; });
}

std::vector<Ball> BallTree::near(const Box& box, double distance) const {
    std::vector<Ball> found;
    any_of(0, comes_near(box, distance), [&](const Ball& ball) {
        found.push_back(ball);
        return false;
    });
    return found;
}

bool BallTree::buries(const Box& box, double depth) const {
    const Vec3 middle = centre_of(box), half_size = to_vec3(box.max) - middle;
    const auto may_bury = [&](const Extent& centres, double radius) {
        const Vec3 to_far_corner = highest(highest(middle - centres.max, centres.min - middle), Vec3{}) + half_size;
        const double reach = radius - depth - slack_of(radius);
        return reach > 0 && dot(to_far_corner, to_far_corner) < reach * reach;
    };
    return any_of(0, may_bury, [](const Ball&) { return true; });
}

} // namespace voxflow::plugins::volume

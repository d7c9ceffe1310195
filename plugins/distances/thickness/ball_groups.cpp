#include "distances/thickness/ball_groups.hpp"

#include <algorithm>

namespace voxflow::plugins::distances {
namespace {

template <class To, class From>
Vector3<To> vector_as(Vector3<From> vector) {
    return {To(vector.x), To(vector.y), To(vector.z)};
}

/// Returns a bit for each side of a box on which another one sticks out.
std::size_t sides_passed(const Box& other, const Box& box) {
    std::size_t sides = 0;
    for (int axis = 0; axis < 3; ++axis)
        sides = sides << 2 | (other.min[axis] < box.min[axis] ? 1 : 0) | (other.max[axis] > box.max[axis] ? 2 : 0);
    return sides;
}

} // namespace

BallGroups::BallGroups(const std::vector<Ball>& balls, const Box& box) : origin_(box.min), groups_(1 << 6) {
    for (const Ball& ball : balls) {
        greatest_square_ = std::max(greatest_square_, ball.square);
        Group& group = groups_[sides_passed(ball.needed, box)];
        group.needed = group.needed | ball.needed;
        const SmallBall small{std::uint32_t(ball.square), vector_as<std::uint16_t>(ball.centre - origin_),
                              vector_as<std::int8_t>(ball.needed.min - ball.centre),
                              vector_as<std::int8_t>(ball.needed.max - ball.centre)};
        if (unpacked(small) == ball) group.small.push_back(small);
        else group.others.push_back(ball);
    }
    std::erase_if(groups_, [](const Group& group) { return group.needed.empty(); });
    groups_.shrink_to_fit();
    for (Group& group : groups_) {
        group.small.shrink_to_fit();
        group.others.shrink_to_fit();
    }
}

inline Ball BallGroups::unpacked(const SmallBall& ball) const {
    const Index3 centre = origin_ + vector_as<int>(ball.centre);
    return {ball.square, centre, {centre + vector_as<int>(ball.min), centre + vector_as<int>(ball.max)}};
}

Box BallGroups::needed() const {
    Box box;
    for (const Group& group : groups_) box = box | group.needed;
    return box;
}

std::vector<Ball> BallGroups::reaching(const Box& box) const {
    std::size_t most = 0;
    for (const Group& group : groups_)
        if (!(group.needed & box).empty()) most += group.small.size() + group.others.size();
    std::vector<Ball> balls;
    balls.reserve(most);
    for (const Group& group : groups_) {
        if ((group.needed & box).empty()) continue;
        for (const SmallBall& small : group.small)
            if (const Ball ball = unpacked(small); !(ball.needed & box).empty()) balls.push_back(ball);
        for (const Ball& ball : group.others)
            if (!(ball.needed & box).empty()) balls.push_back(ball);
    }
    return balls;
}

} // namespace voxflow::plugins::distances

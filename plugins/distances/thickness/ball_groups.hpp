#pragma once

#include "distances/thickness/balls.hpp"

#include <tuple>
#include <vector>

namespace voxflow::plugins::distances {

/// Holds the balls with centres in one box. Most take 16 bytes. They are grouped by the sides on which their needed
/// boxes stick out of it, so that a neighbour need look only at those that come its way.
class BallGroups {
public:
    BallGroups() = default;
    BallGroups(const std::vector<Ball>& balls, const Box& box);

    /// Returns the least box that holds all needed boxes.
    Box needed() const;
    std::int64_t greatest_square() const { return greatest_square_; }
    /// Returns the balls whose needed boxes overlap a box.
    std::vector<Ball> reaching(const Box& box) const;

    auto fields() { return std::tie(origin_, greatest_square_, groups_); }

private:
    struct SmallBall {
        std::uint32_t square = 0;
        /// The centre is counted from `origin_`, and the needed box from the centre.
        Vector3<std::uint16_t> centre;
        Vector3<std::int8_t> min, max;
    };
    struct Group {
        Box needed;
        std::vector<SmallBall> small;
        std::vector<Ball> others;

        auto fields() { return std::tie(needed, small, others); }
    };

    Ball unpacked(const SmallBall& ball) const;

    Index3 origin_;
    std::int64_t greatest_square_ = 0;
    std::vector<Group> groups_;
};

} // namespace voxflow::plugins::distances

#pragma once

#include "distances/thickness/balls.hpp"

#include <functional>
#include <span>

namespace voxflow::plugins::distances {

/// Hands lists of balls to a painter, one after another.
using BallLists = std::function<void(const std::function<void(std::span<const Ball>)>& paint)>;

/// Returns the samples of a block, each raised to the square of the largest ball that covers it. No square is above
/// `greatest`, and no ball covers a sample that is 0.
///
/// Small balls are simply painted. Large ones are painted largest first, within boxes that are halved and that shrink
/// to the voxels which can still rise, so a ball that is hidden behind larger ones costs next to nothing.
Block painted(const Block& squares, std::int64_t greatest, const Metric& metric, const BallLists& lists);

} // namespace voxflow::plugins::distances

#pragma once

#include "distances/metric.hpp"

#include <voxflow/volume/volume.hpp>

#include <vector>

namespace voxflow::plugins::distances {

/// A ball covers the voxels whose squared distance from its centre is less than `square`.
struct Ball {
    std::int64_t square = 0;
    Index3 centre;
    /// What it covers outside this box is also covered by a neighbour that is at least as large.
    Box needed;

    friend bool operator==(const Ball&, const Ball&) = default;
};

/// Returns those balls with centres in a box that some other voxel needs: each voxel has a ball of the squared radius
/// that `squares` gives it, which is at most `greatest`.
///
/// If the next ball along an axis is no smaller, it covers all of this one that lies beyond a plane across that axis.
/// The six neighbours thus leave a box, and off the medial axis that box misses the ball. This drops far more than the
/// distance ridge does (Hildebrand and Rüegsegger, 1997), which asks for one neighbour that covers the whole ball.
std::vector<Ball> needed_balls(const Volume& squares, std::int64_t greatest, const Metric& metric, const Box& box);

} // namespace voxflow::plugins::distances

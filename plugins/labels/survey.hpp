#pragma once

#include "labels/sweep.hpp"

namespace voxflow::plugins::labels {

/// Counts all bricks of a volume, and hands their tallies to `take` in an order that depends on the volume alone. The
/// values are on the lattice of the labels. This is a global step.
///
/// A brick whose tallies would take more than `most_bytes` is counted again in small bricks.
void survey(const SweepRules& rules, const Volume& labels, const std::optional<Volume>& values, std::size_t most_bytes,
            const std::function<void(BrickTallies)>& take);

} // namespace voxflow::plugins::labels

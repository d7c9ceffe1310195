#pragma once

#include <voxflow/volume/masks.hpp>

namespace voxflow::plugins::measure {

/// Returns the range of the samples if all of them reach a level, and nothing if one is below it or is NaN. Once it has
/// found such a sample, it reads no further brick.
std::optional<ValueRange> range_if_all_reach(const Volume& volume, double level);

} // namespace voxflow::plugins::measure

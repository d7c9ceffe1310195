#pragma once

#include "distances/metric.hpp"

#include <voxflow/storage/field.hpp>

#include <optional>

namespace voxflow::plugins::distances {

/// Returns a squared distance that no voxel of a mask exceeds, judging by which of its pieces have an off voxel. Its
/// tiles must be off. Returns nothing if no voxel is off, nor counts as off beyond the `border`.
std::optional<double> bound_on_squared_distances(const Field& mask, const Metric& metric, bool border);

} // namespace voxflow::plugins::distances

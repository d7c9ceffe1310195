#pragma once

#include <voxflow/core/vector.hpp>

#include <optional>
#include <span>

namespace voxflow::plugins::volume {

/// Returns the median distance from a point to its sixth nearest neighbour, or to its furthest where it has fewer.
/// Balls of that radius leave hardly a gap in a random cloud. It is found from about a hundred of the points. Points
/// that coincide are no neighbours, and there is no answer if all do.
std::optional<double> point_spacing(std::span<const Vec3> points);

} // namespace voxflow::plugins::volume

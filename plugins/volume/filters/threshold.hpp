#pragma once

#include <voxflow/volume/volume.hpp>

namespace voxflow::plugins::volume {

/// The range includes both `min` and `max`.
struct ThresholdOptions {
    double min = -std::numeric_limits<double>::infinity();
    double max = std::numeric_limits<double>::infinity();
};

/// Returns the mask of the voxels whose values lie in the range. NaN is off.
Volume threshold(const Volume& volume, const ThresholdOptions& options);

} // namespace voxflow::plugins::volume

#pragma once

#include <voxflow/volume/volume.hpp>

namespace voxflow::plugins::volume {

/// Both bounds are included.
struct ThresholdOptions {
    double min = -std::numeric_limits<double>::infinity();
    double max = std::numeric_limits<double>::infinity();
};

/// The mask of the voxels whose values lie between the bounds. NaN is off.
Volume threshold(const Volume& volume, const ThresholdOptions& options);

} // namespace voxflow::plugins::volume

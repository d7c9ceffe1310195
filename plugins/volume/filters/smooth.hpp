#pragma once

#include <voxflow/volume/volume.hpp>

/// Filters over a window round each voxel, whose size is given in voxels for each axis. Edge voxels repeat beyond the
/// bounds, and a mask becomes a scalar.
namespace voxflow::plugins::volume {

/// Cut off at four times sigma. The result is float32, or float64 for float64.
Volume gaussian(const Volume& volume, Vec3 sigma);
/// Over 2 · radius + 1 voxels along each axis, with the same types.
Volume mean(const Volume& volume, Index3 radius);
/// Over the same window, in the samples' own type. NaN counts as infinity.
Volume median(const Volume& volume, Index3 radius);

} // namespace voxflow::plugins::volume

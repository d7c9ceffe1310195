#pragma once

#include <voxflow/volume/volume.hpp>

namespace voxflow::plugins::volume {

/// Blurs a volume with a Gaussian, which is cut off at four times sigma. Sigma is given in voxels for each axis, and
/// edge voxels repeat beyond the bounds. The result is float64 for float64 samples, and else float32. An sdf stays an
/// sdf, and any other volume becomes a scalar.
Volume gaussian(const Volume& volume, Vec3 sigma);

/// Averages over a window of 2 · radius + 1 voxels along each axis. Edges and types are treated as by `gaussian`.
Volume mean(const Volume& volume, Index3 radius);

} // namespace voxflow::plugins::volume

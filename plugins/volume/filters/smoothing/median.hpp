#pragma once

#include <voxflow/volume/volume.hpp>

namespace voxflow::plugins::volume {

/// Takes the median over a window of 2 · radius + 1 voxels along each axis. Edge voxels repeat beyond the bounds, and
/// NaN counts as infinity. The samples keep their type, except that a mask becomes a scalar of uint8.
Volume median(const Volume& volume, Index3 radius);

} // namespace voxflow::plugins::volume

#pragma once

#include <voxflow/volume/volume.hpp>

namespace voxflow::plugins::shapes {

/// Returns the Menger sponge as a mask of 3^level voxels a side. A voxel is off if two of its indices, written in base
/// 3, have a 1 at the same place.
Volume menger(int level);

} // namespace voxflow::plugins::shapes

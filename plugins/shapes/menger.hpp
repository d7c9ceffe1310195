#pragma once

#include <voxflow/volume/volume.hpp>

namespace voxflow::plugins::shapes {

/// The Menger sponge as a mask of 3^level voxels a side: off where two indices have a 1 at one place in base 3.
Volume menger(int level);

} // namespace voxflow::plugins::shapes

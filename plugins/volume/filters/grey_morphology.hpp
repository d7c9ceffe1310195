#pragma once

#include "volume/filters/morphology.hpp"

namespace voxflow::plugins::volume {

/// Dilates, erodes, opens or closes the values of a volume: each voxel takes the greatest or the least value within the
/// steps, which reach as they do for a mask. Voxels beyond the bounds do not count, and NaN counts as infinity. The
/// result has the type of the input, which must not be a mask.
Volume grey_morphology(const Volume& volume, const MorphologyOptions& options);

} // namespace voxflow::plugins::volume

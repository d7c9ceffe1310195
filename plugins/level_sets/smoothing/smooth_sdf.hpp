#pragma once

#include "level_sets/smoothing/level_set_filter.hpp"
#include "level_sets/warned.hpp"

namespace voxflow::plugins::level_sets {

/// Returns an sdf whose surface has been smoothed by one of OpenVDB's level-set filters, as a distance field with the
/// usual band. The sdf and the mask may be on any lattices; voxels that are not cubes are filtered by way of
/// `cubic_lattice`. No voxel outside the mask changes its side, and those more than the band from it keep their values.
/// The sparse grid is held whole.
WarnedVolume smooth_sdf(const Volume& sdf, const SmoothingOptions& options);

} // namespace voxflow::plugins::level_sets

#pragma once

#include <voxflow/volume/volume.hpp>

namespace voxflow::plugins::volume {

/// Gives each voxel of a lattice the mean of what it covers of a volume that is no vector. The result is float64 for
/// float64 samples and else float32, and a mask is on from ½.
///
/// Where the axes of both lattices are parallel, each old voxel counts by its share, and what lies beyond the bounds
/// does not count. Otherwise the mean is that of even points, no further apart than the old voxels, and the background
/// counts beyond the bounds.
Volume binned(const Volume& volume, const Lattice& lattice);

} // namespace voxflow::plugins::volume

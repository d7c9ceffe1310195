#pragma once

#include <voxflow/volume/volume.hpp>

/// These functions take central differences in world units, on any lattice. Their results lie at the voxels' centres,
/// and are float64 for float64 samples and else float32. Each throws for a volume of the wrong kind.
///
/// Differences are one-sided at the bounds and at the edge of an sdf's band, beyond which the result is 0 and inactive.
/// Nothing changes across an axis that is one voxel long.
namespace voxflow::plugins::volume {

Volume gradient(const Volume& volume);
Volume laplacian(const Volume& volume);
/// Returns the mean of the two principal curvatures of the isosurface through each voxel, which is 1/r on the sdf of a
/// ball. It is 0 where the gradient is.
Volume curvature(const Volume& volume);

Volume divergence(const Volume& vectors);
Volume curl(const Volume& vectors);

} // namespace voxflow::plugins::volume

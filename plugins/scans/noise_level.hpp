#pragma once

#include <voxflow/volume/volume.hpp>

namespace voxflow::plugins::scans {

/// Estimates the standard deviation of a volume's noise, which is taken to be independent from voxel to voxel.
///
/// The volume is cut into cells of two voxels along each axis that has two, and the samples of each are added with
/// alternating signs. That cancels smooth shading and leaves noise, so the median size of those sums gives its
/// deviation (Donoho and Johnstone, 1994). Cells of one value, as in padding, and those with a sample that is not
/// finite are left out. The result is 0 if no cell is left, or if most of them have just two values, as the edges in a
/// drawing do.
double noise_level(const Volume& volume);

} // namespace voxflow::plugins::scans

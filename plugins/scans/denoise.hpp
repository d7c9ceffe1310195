#pragma once

#include <voxflow/volume/volume.hpp>

namespace voxflow::plugins::scans {

struct DenoiseOptions {
    /// This is the standard deviation of the noise. With 0 the samples stay as they are.
    double noise = 0;
    /// These two are radii. The time follows the voxels of the search window, and hardly those of the patch.
    int patch_voxels = 1, search_voxels = 3;
    double strength = 0.6;
};

/// Applies non-local means (Buades, Coll and Morel, 2005). Each voxel becomes the weighted mean of its search window,
/// where a voxel whose patch has the mean squared difference D from its own weighs
/// exp(-max(D - 2 noise², 0) / (strength noise)²).
///
/// Edge voxels repeat beyond the bounds, and an axis one voxel long has neither patch nor window. A sample that is not
/// finite stays as it is, and takes no part in any mean or difference. The result is float32, unless the input is
/// float64.
Volume denoise(const Volume& volume, const DenoiseOptions& options);

} // namespace voxflow::plugins::scans

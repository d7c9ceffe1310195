#pragma once

#include <voxflow/volume/volume.hpp>

namespace voxflow::plugins::zarr {

enum class Merge {
    mean, ///< Integers are rounded to the nearest, and upwards from a half.
    mode, ///< The most frequent value wins, and of several the first.
};

/// Returns 2 for each axis that can be halved, and 1 for one that is a single voxel long.
Index3 halving_factors(Index3 size);

/// Merges each two voxels along every axis, and leaves a last odd one alone. The bounds must start at zero, and the
/// samples must not be bits. The result's map is the identity.
Volume halved(const Volume& volume, Merge merge);

} // namespace voxflow::plugins::zarr

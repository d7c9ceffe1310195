#pragma once

#include <voxflow/volume/volume.hpp>

namespace voxflow::plugins::shapes {

struct NoiseOptions {
    Index3 size;
    double period = 32; ///< This is the period of the first octave, in voxels.
    int octaves = 1;    ///< Each octave has half the period and half the amplitude of the one before.
    std::int64_t seed = 0;
    Vec3 voxel_size = Vec3::all(1);
    Index3 start = {};
};

/// Returns Perlin noise with values in about ±1. A voxel's value depends on its index alone, so volumes with different
/// starts join without a seam.
Volume noise(const NoiseOptions& options);

} // namespace voxflow::plugins::shapes

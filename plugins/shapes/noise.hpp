#pragma once

#include <voxflow/volume/volume.hpp>

namespace voxflow::plugins::shapes {

struct NoiseOptions {
    Index3 size;
    double period = 32; ///< in voxels, of the first octave
    int octaves = 1;    ///< each has half the period and half the amplitude of the last
    std::int64_t seed = 0;
    Vec3 voxel_size = Vec3::all(1);
    Index3 start = {};
};

/// Perlin noise in about ±1. A voxel's value depends on its index alone, so volumes with different starts join.
Volume noise(const NoiseOptions& options);

} // namespace voxflow::plugins::shapes

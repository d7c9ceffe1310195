#pragma once

#include <voxflow/volume/block.hpp>

namespace voxflow::plugins::scans {

/// No radius of a patch may be greater.
constexpr int widest_patch = 4;

struct PatchMeans {
    /// These are radii along each axis.
    Index3 patch = {}, search = {};
    /// Both must be positive.
    double noise = 1, strength = 1;
};

/// Returns the non-local means of a box, from the samples of that box and both radii round it. The result at a voxel is
/// the same whatever the box and the SIMD path. It is float32, unless the samples are float64.
Block patch_means(const Block& samples, const Box& box, const PatchMeans& options);

} // namespace voxflow::plugins::scans

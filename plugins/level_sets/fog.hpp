#pragma once

#include <voxflow/volume/volume.hpp>

namespace voxflow::plugins::level_sets {

struct FogOptions {
    /// The fog reaches 1 at this depth, in world units. By default that is the band, or three voxels if there is none.
    std::optional<double> depth = {};
};

/// Returns a fog volume of float32 on the lattice of an sdf. It is 0 outside, and rises evenly with the depth inside.
/// Depths that the band has cut off are measured, which reads the whole sdf and holds its surface.
Volume fog_of(const Volume& given, const FogOptions& options);

} // namespace voxflow::plugins::level_sets

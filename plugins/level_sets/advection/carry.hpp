#pragma once

#include "level_sets/advection/flow.hpp"

namespace voxflow::plugins::level_sets {

struct CarryOptions {
    double time = 1;
    /// The samples lie this far from the centres of their voxels, as those of a staggered grid do.
    Vec3 offset = {};
};

struct Carried {
    std::vector<Volume> volumes;
    /// Says that the volumes have content, but that the flow has moved none of it.
    bool stood_still = false;
};

/// Moves volumes of one lattice, kind and type along a flow on that lattice. The path of each voxel of the result is
/// followed back for the whole time, and the volume is sampled where it began. So values are blended only once, however
/// far they go. Labels are not blended, a mask is on from ½, and other integers become float32. An sdf must have a
/// band, and comes out with the right surface but not as a distance field.
///
/// The cost follows the leaves that have more than one value, before and after. The volumes and the results are held
/// whole. The bounds grow to hold all that differs from the background.
Carried carried(const std::vector<Volume>& volumes, const Flow& flow, const CarryOptions& options);

} // namespace voxflow::plugins::level_sets

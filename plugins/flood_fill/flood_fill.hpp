#pragma once

#include "flood_fill/segmentation.hpp"

namespace voxflow::plugins::flood_fill {

struct FloodOptions {
    std::vector<Index3> seeds = {};
    std::vector<Vec3> points = {}; ///< further seeds, in world units; each means its nearest voxel
    Sides sides = 0;               ///< of the volume, to flood in from
    Phase through = Phase::off;
    Connectivity connectivity = Connectivity::faces;
};

/// The voxels of one phase that the seeds and sides reach. Throws for a seed outside the bounds or on the other phase.
Volume flood_fill(const Volume& mask, const FloodOptions& options);

struct FilledHoles {
    Volume filled, holes;
};

/// Holes are the off voxels that no side of the volume reaches.
FilledHoles fill_holes(const Volume& mask, Connectivity connectivity = Connectivity::faces);

} // namespace voxflow::plugins::flood_fill

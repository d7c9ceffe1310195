#pragma once

#include "level_sets/warned.hpp"

namespace voxflow::plugins::level_sets {

struct AdvectOptions {
    /// A negative time runs the flow backwards.
    double time = 1;
};

/// Returns a volume of any kind as a steady velocity has carried it, on the same map and with bounds that hold it. The
/// velocity is a vector volume on any lattice. An sdf comes out as a distance field with the usual band. Vectors are
/// moved, and not turned. Both volumes and the result are held whole.
WarnedVolume advect(const Volume& volume, const Volume& velocity, const AdvectOptions& options);

} // namespace voxflow::plugins::level_sets

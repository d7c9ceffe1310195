#pragma once

#include "distances/faces.hpp"

#include <voxflow/volume/volume.hpp>

#include <optional>

namespace voxflow::plugins::distances {

struct ThicknessOptions {
    /// These two are as in `DistanceOptions`.
    bool of_off = false, border = false;
    /// If this is set, balls must come in from these faces, and are no larger than the narrowest place on their best
    /// way.
    std::optional<Faces> faces = {};
};

/// Returns for each on voxel the width of the largest ball that covers it and no off voxel, in world units (Hildebrand
/// and Rüegsegger, "A new method for the model-independent assessment of thickness in three-dimensional images", 1997).
/// Balls have their centres on voxels, and the result is exact. Throws for a sheared lattice.
Volume local_thickness(const Volume& mask, const ThicknessOptions& options = {});

} // namespace voxflow::plugins::distances

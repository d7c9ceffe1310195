#pragma once

#include <voxflow/volume/volume.hpp>

namespace voxflow::plugins::level_sets {

enum class SmoothingMethod { curvature, gaussian, mean, median };

struct SmoothingOptions {
    SmoothingMethod method = SmoothingMethod::curvature;
    int steps = 1;
    /// Only the voxels that are on in this mask are filtered.
    std::optional<Volume> within = {};
};

/// A step of `gaussian` is this many steps of `mean`.
constexpr int means_per_gaussian = 4;

/// Runs OpenVDB's `LevelSetFilter`. The level set has its distances in voxels, with the usual band, and the mask has
/// the same indices. Neither map is looked at. The result has the level set's lattice, and is held whole.
Volume filtered(const Volume& level_set, const SmoothingOptions& options);

} // namespace voxflow::plugins::level_sets

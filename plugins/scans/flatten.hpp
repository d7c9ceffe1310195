#pragma once

#include <voxflow/volume/volume.hpp>

namespace voxflow::plugins::scans {

struct FlattenOptions {
    /// This is at most `highest_degree`.
    int degree = 2;
    /// The fit is to the voxels of this mask, which may be on any lattice.
    std::optional<Volume> within = {};
    std::function<void(std::string)> warn = [](const std::string&) {};
};

/// Takes out shading: divides the volume by the polynomial that fits its values best, and multiplies it by their mean.
/// The result is float32, unless the input is float64.
///
/// No sample is multiplied by more than 20, nor by a negative number. If the polynomial asks for that, if the mask does
/// not fix it, or if there is nothing to fit, there is a warning.
Volume flatten(const Volume& volume, const FlattenOptions& options = {});

} // namespace voxflow::plugins::scans

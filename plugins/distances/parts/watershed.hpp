#pragma once

#include <voxflow/volume/volume.hpp>

#include <functional>
#include <optional>
#include <string>

namespace voxflow::plugins::distances::parts {

struct WatershedOptions {
    /// Floods stay within the on voxels of this volume, and markers elsewhere are passed over.
    std::optional<Volume> within = {};
    std::function<void(std::string)> warn = nullptr;
};

/// Gives each voxel the marker that reaches it over the lowest pass, along 6-connected paths, or 0 if none does. Of
/// several it takes the one that arrives first as the water rises: on a plateau or in a basin, water spreads one voxel
/// at a step. A voxel whose neighbours are reached at the same step follows the first of them in z, y, x order.
///
/// The markers are the non-zero values of their volume, whose type the result has; a mask or an sdf has the one
/// marker 1. No flood enters a voxel whose height is NaN. See levels.hpp and flood.hpp for the method and its papers.
///
/// The markers and the mask may be on any lattice. Each voxel of the height takes the nearest voxel of theirs.
Volume watershed(const Volume& height, const Volume& markers, const WatershedOptions& options = {});

} // namespace voxflow::plugins::distances::parts

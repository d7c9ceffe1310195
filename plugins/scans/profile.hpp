#pragma once

#include <voxflow/table/table.hpp>
#include <voxflow/volume/volume.hpp>

namespace voxflow::plugins::scans {

/// Returns a row for each slice across an axis of the lattice, with the columns `index`, `position`, `voxels` and
/// `mean`. The position is the distance from the plane of the first slice. The voxels are those with a finite value
/// within the mask, which may be on any lattice; a slice without any has the mean NaN.
Table profile(const Volume& volume, const std::optional<Volume>& within, int axis);

} // namespace voxflow::plugins::scans

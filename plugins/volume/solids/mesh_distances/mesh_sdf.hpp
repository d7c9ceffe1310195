#pragma once

#include "volume/solids/voxels/voxel_rows.hpp"

#include <voxflow/volume/volume.hpp>

namespace voxflow::plugins::volume {

/// Returns the signed distance to the boundary of a solid, which is negative exactly where `voxelize` is on. For a band
/// of up to 6 voxels it is measured to the faces. A wider band is measured as `redistanced` does it.
Volume sdf_of(const std::shared_ptr<const VoxelRows>& rows, double band_voxels);

} // namespace voxflow::plugins::volume

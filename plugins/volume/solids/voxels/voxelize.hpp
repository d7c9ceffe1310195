#pragma once

#include "volume/solids/voxels/solid.hpp"

#include <voxflow/volume/volume.hpp>

namespace voxflow::plugins::volume {

/// Returns the mask of the voxels whose centres are inside a solid. It counts exactly where each row of voxels crosses
/// the surface, so its time and memory grow with the surface and not with the volume. Throws if the crossings would not
/// fit in memory.
Volume voxelize(const std::shared_ptr<const Solid>& solid);

} // namespace voxflow::plugins::volume

#pragma once

#include "volume/solids/solid.hpp"

#include <voxflow/volume/volume.hpp>

namespace voxflow::plugins::volume {

/// The mask of the voxels whose centres are inside, by exact scan conversion. Time and memory follow the surface.
/// Throws if that would not fit in memory.
Volume voxelize(const std::shared_ptr<const Solid>& solid);

} // namespace voxflow::plugins::volume

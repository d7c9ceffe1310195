#pragma once

#include "solid.hpp"

#include <voxflow/volume.hpp>

namespace voxflow::filters {

/// The mask of the voxels whose centres are inside, by exact scan conversion. Time and memory follow the surface.
/// Throws if that would not fit in memory.
Volume voxelize(const std::shared_ptr<const Solid>& solid);

} // namespace voxflow::filters

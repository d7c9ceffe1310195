#pragma once

#include "flood_fill/segmentation.hpp"

namespace voxflow::plugins::flood_fill {

/// Returns, in rising order, the fragments that hold an on voxel of `seeds`. That may be any volume on any lattice.
std::vector<std::size_t> fragments_meeting(const Segmentation& segmentation, const Volume& seeds);

} // namespace voxflow::plugins::flood_fill

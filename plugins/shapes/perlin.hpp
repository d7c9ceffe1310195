#pragma once

#include <voxflow/volume/block.hpp>
#include <voxflow/volume/perlin.hpp>

namespace voxflow::plugins::shapes {

/// Adds the layer, at the voxels' indices, to a dense block of float32. A voxel's value does not depend on the block
/// that it is in.
void add_noise(const PerlinLayer& layer, Block& block);

} // namespace voxflow::plugins::shapes

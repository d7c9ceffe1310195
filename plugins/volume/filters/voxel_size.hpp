#pragma once

#include <voxflow/volume/lattice.hpp>

namespace voxflow::plugins::volume {

/// Returns a lattice with voxels of another size that covers the same region of the world, from the same corner. Its
/// corners are square: for a sheared lattice it covers the box round that region, with rows and slices that are
/// parallel to the old ones. If the size is the same along all axes, an axis one voxel long keeps its own.
/// Throws if that lattice would be past its limits.
Lattice with_voxel_size(const Lattice& lattice, Vec3 voxel_size);

} // namespace voxflow::plugins::volume

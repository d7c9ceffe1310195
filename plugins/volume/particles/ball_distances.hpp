#pragma once

#include "volume/particles/ball_tree.hpp"

#include <voxflow/volume/block.hpp>

namespace voxflow::plugins::volume {

/// `ball_distances` has a band of at most this many voxels, since its cost grows with the cube of the band.
constexpr double widest_ball_band = 3;

/// It looks at the voxels this far round its box.
constexpr int ball_halo = 4;

/// Returns the signed distance to a union of balls on a box, as float32, cut off at `band` voxels and multiplied by
/// `voxel_size`. `balls` must have all that come within the band of the box and its halo.
///
/// Outside the union, and next to its surface, that is the least distance to any ball. Further in, the surfaces of
/// buried balls would make that too shallow. But each outside voxel is the centre of an empty ball, with its distance
/// as the radius, so the depth of an inside voxel is its least distance to any of those.
Block ball_distances(std::span<const Ball> balls, const Box& box, float band, float voxel_size);

} // namespace voxflow::plugins::volume

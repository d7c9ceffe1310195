#pragma once

#include "marching_cubes/patch.hpp"

#include <voxflow/core/affine.hpp>
#include <voxflow/volume/sparse_block.hpp>

/// A patch is first made from the inside bits alone. These functions add what depends on the samples' values.
namespace voxflow::plugins::marching_cubes {

/// Places each vertex where the line between its edge's two samples meets the level. A vertex stays halfway if one of
/// them is not finite or lies beyond `samples`, so `samples` must hold every one of them that the volume has.
void interpolate(const SparseBlock& samples, double level, Patch& patch);

/// Gives each vertex an outward unit normal in world space, from central differences. `samples` must reach one voxel
/// further than `inside` wherever the volume does. `outward` is 1 if values rise towards the outside, and else -1.
void add_normals(const SparseBlock& samples, const Block& inside, double outward, const Affine& map, Patch& patch);

} // namespace voxflow::plugins::marching_cubes

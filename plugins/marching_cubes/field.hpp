#pragma once

#include "marching_cubes/patch.hpp"

#include <voxflow/volume/lattice.hpp>

/// What the samples' values add to a patch that was made from their signs.
namespace voxflow::plugins::marching_cubes {

/// Places each vertex where the line between its edge's samples meets the level. It stays halfway if one of them is
/// not finite, or lies beyond `samples`, which must hold all that the volume has of them.
void interpolate(const Block& samples, double level, Patch& patch);

/// Gives each vertex an outward unit normal in world space, from central differences. `samples` must reach one
/// further than `inside` wherever the volume does. `outward` is 1 if values rise towards the outside, else -1.
void add_normals(const Block& samples, const Block& inside, double outward, const Affine& map, Patch& patch);

} // namespace voxflow::plugins::marching_cubes

#pragma once

#include "marching_cubes/patch.hpp"

namespace voxflow::plugins::marching_cubes {

/// How far round a brick the surface must be known to snap it exactly as its neighbours do. Samples take their turns
/// in eight colours, by the parities of x, y and z. Each looks only at the cells round it, so a chain of influence
/// falls in colour at every step, and changes x at most seven times, y three times and z once.
constexpr Index3 snap_halo{8, 4, 2};

/// Merges the vertices that are nearer than `distance` (in voxels, up to ½) to a sample into one on the sample, and
/// drops the triangles that collapse. A sample is left alone unless the surface round its vertices is a disc and none
/// of the remaining triangles turns flat. `wide` covers `owned` and the halo; the result covers `owned`.
Patch snapped(const Patch& wide, const Box& owned, double distance);

} // namespace voxflow::plugins::marching_cubes

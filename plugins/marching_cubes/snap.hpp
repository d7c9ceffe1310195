#pragma once

#include "marching_cubes/patch.hpp"

namespace voxflow::plugins::marching_cubes {

/// The surface must be known this far round a brick to snap it exactly as the neighbouring bricks do. Samples take
/// their turns in eight colours, by the parities of x, y and z, and each looks only at the cells round it. So a chain
/// of influence falls in colour at every step, and changes x at most seven times, y three times and z once.
constexpr Index3 snap_halo{8, 4, 2};

/// Merges the vertices that are nearer than `distance` (in voxels, up to ½) to a sample into one vertex on that sample,
/// and drops the triangles that collapse. A sample is left alone unless the surface round its vertices is a disc and
/// none of the remaining triangles turns flat. `wide` covers `owned` and the halo, and the result covers `owned`.
Patch snapped(const Patch& wide, const Box& owned, double distance);

} // namespace voxflow::plugins::marching_cubes

#pragma once

#include <voxflow/volume/block.hpp>

#include <vector>

namespace voxflow::plugins::marching_cubes {

/// Cuts `box` into portions of whole rows. Each has at most about `max_vertices` crossed edges, or else is a single
/// row. `inside` holds the inside bits of the box, and may reach beyond it.
std::vector<Box> portions_of(const Block& inside, const Box& box, std::size_t max_vertices);

} // namespace voxflow::plugins::marching_cubes

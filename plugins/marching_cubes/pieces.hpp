#pragma once

#include <voxflow/volume/block.hpp>

namespace voxflow::plugins::marching_cubes {

/// Cuts `box` into boxes of whole rows, each with about `max_vertices` crossed edges at most, or with one row.
/// `inside` has the bits of the box, and maybe more.
std::vector<Box> pieces_of(const Block& inside, const Box& box, std::size_t max_vertices);

} // namespace voxflow::plugins::marching_cubes

#pragma once

#include "distances/parts/piece.hpp"

namespace voxflow::plugins::distances::parts {

/// A voxel's code is the side of its highest neighbour, or `code_of_top`, with these flags. It is 0 where the height
/// is.
constexpr std::uint8_t code_of_top = side_count, open_flag = 0x80, flat_flag = 0x40;

/// Writes the codes of a piece's voxels at their places. Those of the halo mean nothing.
void find_ascent_codes(const Places& places, const Block& heights, std::uint8_t* codes);

} // namespace voxflow::plugins::distances::parts

#pragma once

#include <voxflow/volume/bit_row.hpp>

#include <array>
#include <cstdint>

namespace voxflow::plugins::vdb {

/// Says which value each of the 512 voxels of a leaf has, where a file stores only the active ones. The values are the
/// bits of any type of four bytes.
struct LeafLayout {
    std::array<Word, 8> active;
    /// An inactive voxel has the value `other` where its bit is on here, and else `usual`.
    std::array<Word, 8> chosen;
    std::uint32_t usual, other;
};

/// Writes the 512 values of a leaf. `packed` has those of the active voxels in their order. Up to eight values beyond
/// them are read, and not used.
void spread_leaf(const void* packed, const LeafLayout& layout, void* values);

} // namespace voxflow::plugins::vdb

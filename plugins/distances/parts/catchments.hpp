#pragma once

#include "distances/parts/markers.hpp"

#include <span>

namespace voxflow::plugins::distances::parts {

/// Describes an open voxel at a side of its piece whose neighbour beyond that side is open too.
struct Crossing {
    std::uint32_t catchment : 31;
    /// This says that the voxel is flooded from that neighbour.
    std::uint32_t is_inlet : 1;
};

/// Holds what the other pieces must know of a piece's catchments.
struct CatchmentOutline {
    std::uint32_t count = 0;
    /// These are the labels of the first catchments. Each of the others has an inlet.
    std::vector<std::uint64_t> labels;
    SideLists<Crossing> crossings;

    auto fields() {
        return std::tie(count, labels, crossings[0], crossings[1], crossings[2], crossings[3], crossings[4],
                        crossings[5]);
    }
};

/// A catchment is the voxels of a piece that are flooded from its markers of one label, or from one voxel beyond a
/// side.
struct Catchments {
    CatchmentOutline outline;
    /// These have all open voxels in rising order, with the numbers of their catchments.
    std::vector<Run> runs;

    auto fields() { return std::tie(outline, runs); }
};

/// Floods each voxel of a piece from the neighbour that the water reaches first: the one with the highest level, of
/// those the one with the least delay, and of those the first in z, y, x order.
Catchments find_catchments(const Places& places, const Block& levels, std::span<const std::uint32_t> delays,
                           const Markers& markers);

} // namespace voxflow::plugins::distances::parts

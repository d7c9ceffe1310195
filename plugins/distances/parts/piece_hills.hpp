#pragma once

#include "distances/parts/hill_graph.hpp"
#include "distances/parts/markers.hpp"

#include <span>

namespace voxflow::plugins::distances::parts {

/// A gate is a pair of voxels, one on each side of the face between two pieces, that is higher than the pairs round it.
/// Any path across that face can be moved to a gate without getting lower.
struct Gate {
    /// This is the hill of the piece's own voxel.
    std::uint32_t hill = 0;
    /// This is the height of the lower of the two voxels.
    Height height = 0;
};

/// Holds what matters of a piece's hills to the rest of the landscape.
struct HillOutline {
    HillGraph graph;
    SideLists<Gate> gates;

    auto fields() { return std::tie(graph, gates[0], gates[1], gates[2], gates[3], gates[4], gates[5]); }
};

/// Holds the hills of one piece. A hill is the voxels whose ascents within the piece end at one peak.
struct PieceHills {
    HillOutline outline;
    /// These give each hill's peak, and its anchor among the hills of the outline.
    std::vector<Place> peaks;
    std::vector<Anchor> anchors;

    auto fields() { return std::tie(outline, peaks, anchors); }
};

/// Finds the hills of a piece within `bounds`. The block has its heights and their halo.
PieceHills find_hills(const Places& places, const Block& heights, const Box& bounds, const Markers& markers,
                      const StandsOut& stands_out);

/// Cuts each hill of a piece down to its level, given the levels of the hills of the outline. The work follows what is
/// cut.
void cut_hills(const Places& places, const PieceHills& hills, std::span<const Height> levels, Block& heights);

} // namespace voxflow::plugins::distances::parts

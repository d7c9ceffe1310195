#pragma once

#include <voxflow/mesh/mesh_data.hpp>

namespace voxflow::plugins::bevel {

struct BevelOptions {
    double offset = 0; ///< The bevel reaches this far along each face from the edge, in world units.
    int segments = 1;  ///< The round profile has this many segments.
    double angle = 30; ///< Only edges sharper than this many degrees are bevelled.
};

struct Bevelled {
    MeshData mesh;
    std::size_t edges = 0;   ///< This many edges were bevelled.
    std::size_t clamped = 0; ///< The offset had to shrink at this many vertices.
    double least_offset = 0; ///< This is the smallest offset that any vertex was left with.
};

/// Replaces sharp edges, convex and concave, by strips with a round profile, and their corners by round patches.
/// The offset shrinks where the faces have no room for it. A closed mesh stays closed, and the result
/// of a convex one stays within it.
Bevelled bevel(const MeshData& mesh, const BevelOptions& options);

} // namespace voxflow::plugins::bevel

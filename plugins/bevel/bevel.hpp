#pragma once

#include <voxflow/mesh/mesh_data.hpp>

namespace voxflow::plugins::bevel {

struct BevelOptions {
    double offset = 0; ///< along each face from the edge, in world units
    int segments = 1;  ///< across the round profile
    double angle = 30; ///< in degrees; only sharper edges are bevelled
};

struct Bevelled {
    MeshData mesh;
    std::size_t edges = 0;   ///< that were bevelled
    std::size_t clamped = 0; ///< corners at which the offset had to shrink
    double least_offset = 0;
};

/// Replaces sharp edges, convex and concave, by strips with a round profile, and their corners by round patches.
/// The offset shrinks where the faces have no room for it. A closed mesh stays closed.
Bevelled bevel(const MeshData& mesh, const BevelOptions& options);

} // namespace voxflow::plugins::bevel

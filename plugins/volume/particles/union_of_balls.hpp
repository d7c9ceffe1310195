#pragma once

#include "volume/particles/ball_tree.hpp"

#include <voxflow/mesh/mesh.hpp>
#include <voxflow/volume/volume.hpp>

namespace voxflow::plugins::volume {

struct ParticleOptions {
    double voxel_size = 1;
    double band_voxels = 3;
    /// This is the radius of all balls, in world units. Without it, each has its vertex's `radius` or `pscale`.
    std::optional<double> radius = {};
    /// Each radius is multiplied by this.
    double scale = 1;
};

/// Returns the vertex attribute that holds the radii of a mesh, or null.
const Attribute* radii_of(const MeshData& mesh);

/// Returns a ball for each vertex whose radius is not zero, on a lattice with centres at (i + 0.5) * voxel_size.
/// Throws if there are no radii, if one is negative, or if a radius or a position is not finite.
std::vector<Ball> balls_of(const Mesh& points, const ParticleOptions& options);

/// Tells whether a ball is so small that it holds the centre of no voxel.
bool falls_between_voxels(const Ball& ball);

/// Returns the signed distance to the union of the balls, with bounds that hold its band. Nothing is computed until it
/// is read. Throws if the balls are too large or too far apart for their voxels.
Volume union_of_balls(std::vector<Ball> balls, const ParticleOptions& options);

} // namespace voxflow::plugins::volume

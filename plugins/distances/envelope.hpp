#pragma once

#include "distances/faces.hpp"

#include <voxflow/volume/volume.hpp>

namespace voxflow::plugins::distances {

struct EnvelopeOptions {
    /// The ball's radius is in world units, and greater than 0.
    double radius = 1;
    /// Air goes on beyond these faces. None may be across an axis that is one voxel long.
    Faces faces = {};
};

/// Returns the faces of a mask that its sample does not cross: under 1% of their voxels are on.
Faces faces_in_air(const Volume& mask);

/// Returns those of the other faces that the sample only grazes: they have under a third of the on voxels of the
/// parallel layer through the middle.
Faces grazed_faces(const Volume& mask);

/// Returns what a ball cannot cover that comes in from the faces and covers no on voxel. A ball covers the voxels that
/// are nearer than its radius, and its centre steps from voxel to voxel across their faces.
///
/// This is the solid within the solvent-excluded surface (Richards, "Areas, volumes, packing, and protein structure",
/// 1977): a distance transform finds where the centre may be, a flood where it can get to, and a second transform what
/// it covers.
Volume envelope(const Volume& mask, const EnvelopeOptions& options);

} // namespace voxflow::plugins::distances

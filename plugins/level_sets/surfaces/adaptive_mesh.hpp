#pragma once

#include "level_sets/surfaces/crossed_leaves.hpp"

#include <voxflow/mesh/mesh_data.hpp>

namespace voxflow::plugins::level_sets {

struct MeshOptions {
    Isosurface surface = {};
    /// At 0 each crossed edge of the lattice gets a quad. Towards 1, ever more bent faces are merged.
    double adaptivity = 0;
};

/// Returns the surface of a volume as OpenVDB's `volumeToMesh` makes it, facing outwards and in world units. It is shut
/// half a voxel beyond the bounds. The leaves near the surface and the mesh are held whole.
MeshData adaptive_mesh(const Volume& volume, const MeshOptions& options);

} // namespace voxflow::plugins::level_sets

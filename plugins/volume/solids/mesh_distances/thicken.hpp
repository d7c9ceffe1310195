#pragma once

#include <voxflow/mesh/mesh_data.hpp>
#include <voxflow/volume/volume.hpp>

namespace voxflow::plugins::volume {

struct ThickenOptions {
    /// These two are in world units, and above zero.
    double thickness = 2, voxel_size = 1;
    double band_voxels = 3;
};

/// A layer that is at least this many voxels thick has no holes, however it lies in the lattice.
constexpr double thinnest_whole_layer = std::numbers::sqrt3;

/// Returns the sdf of all that is within half the thickness of a mesh's faces: the distance to the nearest face, less
/// that half. The faces need not be joined, nor turned alike. The distances are exact if the band ends within 9
/// voxels of them, or within 32 for a mesh of few faces. Else they are right to a fifth of a voxel. Throws if the
/// result would be too large.
Volume thickened(const MeshData& mesh, const ThickenOptions& options);

} // namespace voxflow::plugins::volume

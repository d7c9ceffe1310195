#pragma once

#include <voxflow/core/affine.hpp>
#include <voxflow/mesh/mesh_data.hpp>

// The voxels of a mesh have their centres at (i + ½) · voxel_size.
namespace voxflow::plugins::volume {

inline Affine map_of_mesh_voxels(double voxel_size) {
    return Affine::scaled(Vec3::all(voxel_size), Vec3::all(voxel_size / 2));
}

/// Returns a mesh's faces as triangles, in the index space of its voxels. It has no attributes.
MeshData in_index_space(const MeshData& mesh, double voxel_size);

} // namespace voxflow::plugins::volume

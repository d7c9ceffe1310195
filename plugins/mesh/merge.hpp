#pragma once

#include <voxflow/mesh/mesh.hpp>

namespace voxflow::plugins::mesh {

/// Returns all the meshes as one, in which groups of the same name are joined. A mesh that lacks an attribute gets
/// zeros, or white for a colour, or computed normals. Throws if two attributes of one name, other than colours, differ
/// in width. If the large meshes are all made chunk by chunk and lack no normals, so is the result.
Mesh merge(const std::vector<Mesh>& meshes);

} // namespace voxflow::plugins::mesh

#pragma once

#include <voxflow/mesh/mesh_data.hpp>

namespace voxflow::plugins::bevel {

/// Cuts each face of n corners into n - 2 triangles, even if it is concave or warped. A diagonal that is already an
/// edge or a diagonal of another face is flipped, so that a closed mesh stays closed.
MeshData triangulate(const MeshData& mesh);

} // namespace voxflow::plugins::bevel

#pragma once

#include <voxflow/mesh/mesh_data.hpp>

namespace voxflow::plugins::bevel {

/// n - 2 triangles for each face, concave and warped ones too. A diagonal that is an edge already, of another face or
/// of its triangles, is flipped, so that a closed mesh stays closed.
MeshData triangulate(const MeshData& mesh);

} // namespace voxflow::plugins::bevel

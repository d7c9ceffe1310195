#pragma once

#include <voxflow/mesh/mesh_data.hpp>

namespace voxflow::plugins::mesh {

/// Welds vertices within `tolerance`, drops faces without area and repeated ones, and orients the rest. It fills no
/// holes.
MeshData repair(MeshData mesh, double tolerance);

/// Makes the faces of each shell agree. A closed shell then faces outwards, unless it lies wholly within a solid, where
/// it is a cavity. Shells that touch along an edge get vertices of their own, so that each edge has two faces.
MeshData oriented(const MeshData& mesh);

} // namespace voxflow::plugins::mesh

#pragma once

#include <voxflow/mesh/mesh_data.hpp>

namespace voxflow::plugins::mesh {

/// Returns the mesh with the faces of each shell turned so that they agree. A closed shell faces outwards, unless it
/// lies wholly within a solid, where it is a cavity. Where a closed shell touches another or itself along an edge, it
/// gets vertices of its own, so that each edge has two faces.
MeshData oriented(const MeshData& mesh);

} // namespace voxflow::plugins::mesh

#pragma once

#include <voxflow/mesh/mesh_data.hpp>

namespace voxflow::plugins::mesh {

/// Welds vertices within `tolerance`, drops faces without area and repeated ones, and orients the rest. It fills no
/// holes.
MeshData repair(MeshData mesh, double tolerance);

} // namespace voxflow::plugins::mesh

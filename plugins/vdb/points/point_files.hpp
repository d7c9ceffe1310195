#pragma once

#include <voxflow/mesh/mesh_format.hpp>

namespace voxflow::plugins::vdb {

/// Returns the format that reads and writes the point grids of VDB files as point clouds.
MeshFormat point_grid_format();

} // namespace voxflow::plugins::vdb

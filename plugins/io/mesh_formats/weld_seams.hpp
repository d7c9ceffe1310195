#pragma once

#include <voxflow/mesh/mesh_data.hpp>

namespace voxflow::plugins::io {

/// Joins the vertices of a triangle mesh that have the same position. If that leaves open edges, it also joins those
/// of their vertices that differ only by a float's rounding, provided that this closes some edges. Faces that collapse
/// are dropped.
MeshData welded(MeshData mesh);

} // namespace voxflow::plugins::io

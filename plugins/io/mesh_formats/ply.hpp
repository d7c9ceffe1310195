#pragma once

#include "io/mesh_formats/mesh_source.hpp"
#include "io/mesh_formats/mesh_write_options.hpp"

#include <voxflow/mesh/mesh.hpp>

namespace voxflow::plugins::io {

/// Reads a PLY file in text, or in binary of either byte order. Properties become attributes and groups.
MeshData read_ply(const MeshSource& source);

/// Writes all attributes and groups. A group is a property `group_NAME`, and a corner attribute is a list on each face.
void write_ply(const Mesh& mesh, File& file, const MeshWriteOptions& options);

} // namespace voxflow::plugins::io

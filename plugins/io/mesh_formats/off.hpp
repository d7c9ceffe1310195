#pragma once

#include "io/mesh_formats/mesh_source.hpp"
#include "io/mesh_formats/mesh_write_options.hpp"

#include <voxflow/mesh/mesh.hpp>

namespace voxflow::plugins::io {

/// Reads an OFF file in text. Binary OFF is refused.
MeshData read_off(const MeshSource& source);

/// Writes polygons, the normals, UVs and colours of the vertices, and the colours of the faces.
void write_off(const Mesh& mesh, File& file, const MeshWriteOptions& options);

} // namespace voxflow::plugins::io

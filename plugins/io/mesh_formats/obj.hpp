#pragma once

#include "io/mesh_formats/mesh_source.hpp"
#include "io/mesh_formats/mesh_write_options.hpp"

#include <voxflow/mesh/mesh.hpp>

namespace voxflow::plugins::io {

/// Reads an OBJ file. Each name after `g`, `o` and `usemtl` becomes a group.
MeshData read_obj(const MeshSource& source);

/// Writes polygons, normals, UVs, vertex colours and groups. A vertex group becomes `p` elements.
void write_obj(const Mesh& mesh, File& file, const MeshWriteOptions& options);

} // namespace voxflow::plugins::io

#pragma once

#include "io/mesh_formats/abilities.hpp"

namespace voxflow::plugins::io {

/// Reads an OBJ file. Each name after `g`, `o` and `usemtl` becomes a group.
MeshData read_obj(const MeshSource& source);

/// Writes polygons, normals, UVs, vertex colours and groups. A vertex group becomes `p` elements.
void write_obj(const Mesh& mesh, File& file, const MeshEncoding& encoding);

MeshFormat obj_format();

} // namespace voxflow::plugins::io

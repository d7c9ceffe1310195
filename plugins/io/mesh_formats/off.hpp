#pragma once

#include "io/mesh_formats/abilities.hpp"

namespace voxflow::plugins::io {

/// Reads an OFF file in text. Binary OFF is refused.
MeshData read_off(const MeshSource& source);

/// Writes polygons, the normals, UVs and colours of the vertices, and the colours of the faces.
void write_off(const Mesh& mesh, File& file, const MeshEncoding& encoding);

MeshFormat off_format();

} // namespace voxflow::plugins::io

#pragma once

#include "io/mesh_formats/abilities.hpp"

namespace voxflow::plugins::io {

/// Reads an STL file and welds its corners. If a text file has several solids, they become groups.
MeshData read_stl(const MeshSource& source);

/// Returns nothing unless the file is binary, and exactly as long as its count of triangles says.
std::optional<MeshHeader> read_stl_header(const File& file);

/// Writes only triangles, into which it cuts larger faces.
void write_stl(const Mesh& mesh, File& file, const MeshEncoding& encoding);

MeshFormat stl_format();

} // namespace voxflow::plugins::io

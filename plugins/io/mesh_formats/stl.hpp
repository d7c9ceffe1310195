#pragma once

#include "io/mesh_formats/mesh_source.hpp"
#include "io/mesh_formats/mesh_write_options.hpp"

#include <voxflow/mesh/mesh.hpp>

namespace voxflow::plugins::io {

/// Reads an STL file and welds its corners. If a text file has several solids, they become groups.
MeshData read_stl(const MeshSource& source);

/// Writes only triangles, into which it cuts larger faces.
void write_stl(const Mesh& mesh, File& file, const MeshWriteOptions& options);

} // namespace voxflow::plugins::io

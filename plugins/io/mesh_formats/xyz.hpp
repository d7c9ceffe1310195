#pragma once

#include "io/mesh_formats/abilities.hpp"

namespace voxflow::plugins::io {

/// Reads a point cloud from a table of numbers. The columns beside x, y and z become attributes.
MeshData read_xyz(const MeshSource& source);

/// Writes only the vertices, each with its normal and then its colour if it has them.
void write_xyz(const Mesh& mesh, File& file, const MeshEncoding& encoding);

MeshFormat xyz_format();

} // namespace voxflow::plugins::io

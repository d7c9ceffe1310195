#pragma once

#include "io/mesh_formats/abilities.hpp"

namespace voxflow::plugins::io {

/// Reads a point cloud from a table. The columns of numbers beside x, y and z become attributes.
MeshData read_xyz(const MeshSource& source);

/// Writes only the vertices, each with its normal and then its colour if it has them. The unit is not
/// written, since some readers refuse any comment.
void write_xyz(const Mesh& mesh, File& file, const MeshEncoding& encoding);

MeshFormat xyz_format();

} // namespace voxflow::plugins::io

#pragma once

#include "io/mesh_formats/abilities.hpp"

namespace voxflow::plugins::io {

/// Reads a PLY file in text, or in binary of either byte order. Properties become attributes and groups, and
/// strips become triangles.
MeshData read_ply(const MeshSource& source);

/// Returns nothing for a file of strips, whose header does not count their triangles.
std::optional<MeshHeader> read_ply_header(const File& file);

/// Writes all attributes and groups. A corner attribute is a list on each face. A group is a property `group_NAME`,
/// unless there are so many that they are stored as `NumberedSets`.
void write_ply(const Mesh& mesh, File& file, const MeshEncoding& encoding);

MeshFormat ply_format();

} // namespace voxflow::plugins::io

#pragma once

#include "io/mesh_formats/abilities.hpp"

namespace voxflow::plugins::io {

/// Reads the default scene of a glTF or GLB file. It applies the nodes' transforms and welds each mesh's seams.
/// Materials become groups.
MeshData read_gltf(const MeshSource& source);

/// Writes triangles, normals, UVs and colours, as GLB unless `ascii` is set. The elements that share a set of groups
/// become one primitive, whose material is named after those groups. A mesh far from the origin is stored about its
/// centre, and its node moves it back.
void write_gltf(const Mesh& mesh, File& file, const MeshEncoding& encoding);

MeshFormat gltf_format();
MeshFormat glb_format();

} // namespace voxflow::plugins::io

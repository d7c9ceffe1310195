#pragma once

#include "io/mesh_formats/mesh_source.hpp"
#include "io/mesh_formats/mesh_write_options.hpp"

#include <voxflow/mesh/mesh.hpp>

namespace voxflow::plugins::io {

/// Reads the default scene of a glTF or GLB file. It applies the nodes' transforms and welds each mesh's seams.
/// Materials become groups.
MeshData read_gltf(const MeshSource& source);

/// Writes triangles, normals, UVs and colours, as GLB unless `ascii` is set. The elements that share a set of groups
/// become one primitive, whose material is named after those groups. A mesh far from the origin is stored about its
/// centre, and its node moves it back.
void write_gltf(const Mesh& mesh, File& file, const MeshWriteOptions& options);

} // namespace voxflow::plugins::io

#pragma once

#include <voxflow/core/files.hpp>
#include <voxflow/mesh/mesh.hpp>

namespace voxflow::plugins::io {

struct MeshWriteOptions {
    bool ascii = false;   ///< where the format has both forms
    bool doubles = false; ///< for positions, where the format has them
};

/// Whether rounding to float would move some vertex by more than 1e-6 of the mesh's diagonal.
bool needs_doubles(const Mesh& mesh);

/// Keeps all attributes and groups. A group is a property `group_NAME`; a corner attribute is a list on each face.
void write_ply(const Mesh& mesh, File& file, const MeshWriteOptions& options);

/// Keeps normals, UVs, vertex colours and groups. A vertex group becomes `p` elements.
void write_obj(const Mesh& mesh, File& file, const MeshWriteOptions& options);

/// Keeps normals, UVs and colours on vertices, and colours on faces.
void write_off(const Mesh& mesh, File& file, const MeshWriteOptions& options);

/// Keeps the vertices, each with its normal and then its colour if it has them.
void write_xyz(const Mesh& mesh, File& file, const MeshWriteOptions& options);

/// Keeps triangles, normals, UVs and colours. Each set of groups is a primitive with a material of their names. A mesh
/// far from the origin is stored about its centre, and moved by its node. Binary unless `ascii`.
void write_gltf(const Mesh& mesh, File& file, const MeshWriteOptions& options);

/// Keeps only triangles.
void write_stl(const Mesh& mesh, File& file, const MeshWriteOptions& options);

} // namespace voxflow::plugins::io

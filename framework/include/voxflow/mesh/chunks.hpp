#pragma once

#include <voxflow/mesh/mesh.hpp>

/// These functions help an operator to stay within the memory limit: by working chunk by chunk, or by knowing what the
/// whole mesh would take.
namespace voxflow {

/// Returns how many bytes a whole mesh takes that has these counts and the attributes of `layout`.
double whole_bytes(const MeshCounts& counts, const MeshData& layout = {});
inline double whole_bytes(const Mesh& mesh) { return whole_bytes(mesh.counts(), mesh.layout()); }

/// Returns all of a mesh for an operator that makes so many `copies` of it, and needs `bytes_per_corner` besides.
/// Throws at once if that and the mesh itself are more than the memory limit allows.
const MeshData& whole_to_work_on(const Mesh& mesh, double copies, double bytes_per_corner);

/// Returns whether a mesh's chunks are made on demand. The data of each chunk is then that chunk's `MeshPart` alone.
bool is_chunked(const Mesh& mesh);

/// Returns how many elements of its own each chunk of a chunked mesh has. Throws if the mesh is not chunked.
std::vector<MeshCounts> chunk_counts(const Mesh& mesh);

/// A mesh of up to so many bytes is simplest and quickest to hold whole.
constexpr double small_mesh_bytes = 0x1p24;

inline bool is_worth_streaming(const Mesh& mesh) { return whole_bytes(mesh) > small_mesh_bytes && is_chunked(mesh); }

/// Returns a chunked mesh with each chunk changed on demand. `change` must be pure, and keep the counts and the layout.
/// It also gets the borrowed vertices. `extent` is that of the result. Throws if the mesh is not chunked.
Mesh map_chunks(const Mesh& mesh, const Extent& extent, std::function<void(MeshData&)> change);

} // namespace voxflow

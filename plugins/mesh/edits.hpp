#pragma once

#include <voxflow/core/affine.hpp>
#include <voxflow/mesh/mesh_data.hpp>

#include <optional>

namespace voxflow::plugins::mesh {

/// Returns the map that scales, then turns about x, y and z in that order (in degrees), and then moves.
Affine placement(Vec3 scale, Vec3 rotate, Vec3 translate);

/// Returns the mesh with angle-weighted normals. For an `angle` of 180 degrees they are on the vertices. For a smaller
/// one they are on the corners, and are kept apart across the edges that are sharper.
MeshData with_normals(MeshData mesh, double angle);

/// Returns the mesh with UVs on its corners: each face's coordinates as seen along its main axis, times `scale`. If a
/// group is given, the other faces keep their UVs.
MeshData with_box_uv(MeshData mesh, double scale, const std::optional<std::string>& group);

/// Returns the faces of a face group with their vertices, or the vertices of a vertex group as a point cloud.
MeshData select(const MeshData& mesh, const std::string& group, bool invert);

} // namespace voxflow::plugins::mesh

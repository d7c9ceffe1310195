#pragma once

#include <voxflow/mesh/mesh.hpp>
#include <voxflow/volume/lattice.hpp>

namespace voxflow::plugins::mesh {

/// Scales, turns about x, y and z in that order (in degrees), and then moves.
Affine placement(Vec3 scale, Vec3 rotate, Vec3 translate);

/// All the meshes as one. Groups of one name join. A mesh that lacks an attribute gets zeros, white for a colour, and
/// flat normals. Throws if two attributes of one name differ in width, colours aside.
MeshData merge(const std::vector<Mesh>& meshes);

/// Sets angle-weighted normals: on the vertices for an `angle` of 180 degrees, and else on the corners, kept apart
/// across edges that are sharper.
MeshData with_normals(MeshData mesh, double angle);

/// Sets UVs on the corners: each face's coordinates as seen along its main axis, times `scale`. With a group, other
/// faces keep their UVs.
MeshData with_box_uv(MeshData mesh, double scale, const std::optional<std::string>& group);

/// The faces of a group with their vertices, or the vertices of a vertex group as a point cloud.
MeshData select(const MeshData& mesh, const std::string& group, bool invert);

} // namespace voxflow::plugins::mesh

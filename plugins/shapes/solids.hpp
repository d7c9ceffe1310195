#pragma once

#include <voxflow/mesh/mesh_data.hpp>

/// Closed meshes, facing outwards. Round ones have their axis along z and their vertices on the true surface.
namespace voxflow::plugins::shapes {

MeshData box(Vec3 size, Vec3 center);

/// `segments` round and half as many rings, with UVs from longitude and latitude.
MeshData sphere(double radius, int segments);

/// Quads round the side, and one polygon at each end. The ends must differ.
MeshData cylinder(double radius, Vec3 from, Vec3 to, int segments);

/// An icosahedron with a vertex at each pole, whose triangles are each split in four, `subdivisions` times.
/// A dome is its upper half on a flat base, and needs one subdivision at least.
MeshData geodesic(double radius, int subdivisions, bool dome);

/// `segments` round the axis and half as many round the tube.
MeshData torus(double radius, double tube, int segments);

/// Points that are each the golden angle on from the last, evenly spread over a disc or a sphere.
MeshData phyllotaxis(std::size_t count, double radius, bool on_sphere);

} // namespace voxflow::plugins::shapes

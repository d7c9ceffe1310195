#pragma once

#include <voxflow/mesh/mesh_data.hpp>

#include <openvdb/Grid.h>

#include <functional>

/// Converts between point clouds and OpenVDB's point grids.
namespace voxflow::plugins::vdb {

using WarnOfPoints = std::function<void(const std::string&)>;

/// Returns the points of a PointDataGrid in the order of its tree, with their attributes and groups. It warns of the
/// attributes that are no fixed count of numbers, which it leaves out.
MeshData points_of_grid(const openvdb::GridBase& grid, const WarnOfPoints& warn);

/// Returns a PointDataGrid of a mesh's vertices, with their attributes and groups. The side of its voxels is a power of
/// two, so positions that are floats stay exact. It warns of what it leaves out or renames.
openvdb::GridBase::Ptr grid_of_points(const MeshData& mesh, const WarnOfPoints& warn);

} // namespace voxflow::plugins::vdb

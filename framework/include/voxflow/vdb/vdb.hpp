#pragma once

#include <voxflow/volume/volume.hpp>

#include <openvdb/openvdb.h>

/// Converts volumes to OpenVDB grids and back, so that any OpenVDB tool can be an operator. Link `voxflow::vdb`.
///
/// `Volume::grid` gives a MaskGrid, BoolGrid, FloatGrid, DoubleGrid, Int32Grid or Int64Grid, with uniform regions as
/// tiles. Voxels are active where they differ from the background, or for an sdf where they are within it. The bounds,
/// sample type and space go along as metadata.
namespace voxflow {

inline openvdb::Coord coord_of(Index3 index) { return {index.x, index.y, index.z}; }
inline Index3 index_of(const openvdb::Coord& coord) { return {coord.x(), coord.y(), coord.z()}; }

/// Returns the volume that a grid of one of those types holds. The grid is shared, not copied, and must not change
/// afterwards. A level set becomes an sdf, and a MaskGrid or BoolGrid becomes a mask. The bounds cover the active
/// voxels and any bounds in the metadata. Throws for other types and for a frustum transform.
Volume from_grid(const openvdb::GridBase::ConstPtr& grid);

/// Returns a grid that has the volume's transform, background and metadata, but no voxels. Its type is one that holds
/// the volume's samples exactly.
openvdb::GridBase::Ptr empty_grid(const Volume& volume);

} // namespace voxflow

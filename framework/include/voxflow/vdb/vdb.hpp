#pragma once

#include <voxflow/volume/volume.hpp>

#include <openvdb/openvdb.h>

/// Volumes to OpenVDB grids and back, so that any OpenVDB tool can be an operator. Link `voxflow::vdb`.
///
/// `Volume::grid` gives a MaskGrid, BoolGrid, FloatGrid, DoubleGrid, Int32Grid or Int64Grid, with uniform regions as
/// tiles. Voxels are active where they differ from the background, or for an sdf where they are within it. The bounds,
/// sample type and space go along as metadata.
namespace voxflow {

inline openvdb::Coord coord_of(Index3 index) { return {index.x, index.y, index.z}; }
inline Index3 index_of(const openvdb::Coord& coord) { return {coord.x(), coord.y(), coord.z()}; }

/// The volume that a grid of one of those types holds. The grid is shared, not copied, and must not change after this.
/// A level set is an sdf and a MaskGrid or BoolGrid is a mask. The bounds are the box of the active voxels, and of
/// the metadata if there are any. Throws for other types and for a frustum transform.
Volume from_grid(const openvdb::GridBase::ConstPtr& grid);

/// A grid without voxels, of the type that holds the volume's samples exactly, with its transform, background and
/// metadata.
openvdb::GridBase::Ptr empty_grid(const Volume& volume);

} // namespace voxflow

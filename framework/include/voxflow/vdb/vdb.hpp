#pragma once

#include <voxflow/volume/description.hpp>

#include <openvdb/openvdb.h>

/// Converts volumes to OpenVDB grids and back, so that any OpenVDB tool can be an operator. Link `voxflow::vdb`.
///
/// `Volume::grid` gives a MaskGrid, BoolGrid, FloatGrid, DoubleGrid, Int32Grid or Int64Grid, or for a vector volume a
/// Vec3SGrid, Vec3DGrid or Vec3IGrid. Its cost follows the volume's leaves and tiles. The grid has the name, class,
/// metadata and half-float flag of the volume's description, and the voxels of `active_voxels` are active; those of a
/// MaskGrid are its values. The bounds, sample type, space and unit go along as metadata.
namespace voxflow {

inline openvdb::Coord coord_of(Index3 index) { return {index.x, index.y, index.z}; }
inline Index3 index_of(const openvdb::Coord& coord) { return {coord.x(), coord.y(), coord.z()}; }

/// Returns the volume that a grid of one of those types holds, with its description and active states. The grid is
/// shared, not copied, and must not change afterwards. A level set becomes an sdf, a MaskGrid or BoolGrid a mask, and a
/// grid of vectors a vector volume. The bounds cover the active voxels and any bounds in the metadata. Throws for other
/// types and for a frustum transform.
Volume from_grid(const openvdb::GridBase::ConstPtr& grid);

/// Returns a grid that has the volume's transform, background and metadata, but no voxels. Its type is one that holds
/// the volume's samples exactly.
openvdb::GridBase::Ptr empty_grid(const Volume& volume);

/// Returns all entries of OpenVDB's metadata, in the order of their names.
std::vector<MetadataEntry> entries_of(const openvdb::MetaMap& metadata);

/// Adds entries to OpenVDB's metadata, in place of those with their names.
void insert_entries(openvdb::MetaMap& metadata, std::span<const MetadataEntry> entries);

/// Tells whether an entry of this name belongs in `VolumeDescription::metadata`. The others are the statistics of a
/// file, and those that stand for the name, the class, the half-float flag or a property of the volume.
bool is_free_metadata(std::string_view name);

} // namespace voxflow

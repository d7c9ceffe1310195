#pragma once

#include <voxflow/volume/description.hpp>

#include <openvdb/Grid.h>

#include <string>

/// These entries of a grid's metadata hold what a volume has and OpenVDB has no place for. Their names must not change,
/// because they are in the files that users keep.
namespace voxflow::vdb::metadata {

/// These two entries of type vec3i hold the first and the last index of the bounds.
constexpr const char* min = "voxflow_min";
constexpr const char* max = "voxflow_max";
/// This string holds `name_of(Kind)`.
constexpr const char* kind = "voxflow_kind";
/// This string holds `name_of(SampleType)`.
constexpr const char* type = "voxflow_type";
/// This string is "lps" or "ras". It is absent for `Space::none`.
constexpr const char* space = "voxflow_space";
/// This string holds `name_of(LengthUnit)`. It is absent for `LengthUnit::none`.
constexpr const char* unit = "voxflow_unit";

/// Returns the string that a grid's metadata has under a name, or else an empty string.
std::string text_in(const openvdb::GridBase& grid, const char* name);

/// Returns the unit that a grid's metadata names. A name that is not known counts as none.
LengthUnit unit_of(const openvdb::GridBase& grid);

/// Returns the description that a grid's metadata gives. It lacks the active voxels.
VolumeDescription description_of(const openvdb::GridBase& grid);

/// Returns the metadata for a grid that holds a region of a volume, in values of this OpenVDB type.
openvdb::MetaMap describing(const Volume& volume, const Box& region, const std::string& value_type);

/// Returns the name under which `Volume::form` keeps a volume's grid of this type. Copies of a volume share their
/// forms, so the name tells apart those with other active voxels.
std::string form_name(const Volume& volume, const std::string& grid_type);

} // namespace voxflow::vdb::metadata

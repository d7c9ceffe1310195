#pragma once

#include <voxflow/core/length_unit.hpp>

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

/// Returns the unit that a grid's metadata names. A name that is not known counts as none.
inline LengthUnit unit_of(const openvdb::GridBase& grid) {
    const auto name = grid.getMetadata<openvdb::StringMetadata>(unit);
    return name ? length_unit_named(name->value()).value_or(LengthUnit::none) : LengthUnit::none;
}

/// Returns the name under which `Volume::form` keeps a volume's grid of this type.
template <class Grid>
std::string form_name() {
    return "openvdb " + Grid::gridType();
}

} // namespace voxflow::vdb::metadata

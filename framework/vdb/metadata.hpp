#pragma once

#include <voxflow/vdb/vdb.hpp>

/// What a grid's metadata says beyond OpenVDB's own. These names are part of the files that users keep.
namespace voxflow::detail::metadata {

constexpr const char* min = "voxflow_min";     ///< vec3i: the first index of the bounds
constexpr const char* max = "voxflow_max";     ///< vec3i: the last
constexpr const char* kind = "voxflow_kind";   ///< string: as `name_of(Kind)`
constexpr const char* type = "voxflow_type";   ///< string: as `name_of(SampleType)`
constexpr const char* space = "voxflow_space"; ///< string: "lps" or "ras"; absent for none

/// The name under which a volume keeps its grid of a type.
template <class Grid>
std::string form_name() {
    return "openvdb " + Grid::gridType();
}

} // namespace voxflow::detail::metadata

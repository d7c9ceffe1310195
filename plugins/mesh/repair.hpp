#pragma once

#include <voxflow/mesh/mesh_data.hpp>

namespace voxflow::plugins::mesh {

struct Repaired {
    MeshData mesh;
    std::size_t faces_without_thickness = 0; ///< So many faces of fins and flakes were dropped.
    std::size_t loose_vertices = 0;          ///< So many vertices were dropped because no face used them.
    /// These attributes differed between vertices that were welded, and have the values of the first.
    std::vector<std::string> welded_attributes = {};
    /// These groups had members, and have none left.
    std::vector<std::string> emptied_groups = {};
};

/// Welds vertices within `tolerance`, drops faces without area and repeated ones, and orients the rest. A closed mesh
/// stays closed. It fills no holes.
Repaired repair(MeshData mesh, double tolerance);

} // namespace voxflow::plugins::mesh

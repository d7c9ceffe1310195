#pragma once

#include <voxflow/mesh/mesh.hpp>

namespace voxflow::detail {

/// Holds those arguments of `Mesh::chunked` that the mesh's public methods do not tell.
struct MeshRecipe {
    std::vector<MeshCounts> counts;
    std::vector<double> places;

    /// Returns nothing for a mesh that was whole from the start.
    static std::optional<MeshRecipe> of(const Mesh& mesh);
};

} // namespace voxflow::detail

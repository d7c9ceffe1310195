#pragma once

#include <voxflow/mesh/mesh.hpp>

namespace voxflow::detail {

/// What `Mesh::chunked` was given, but for what the mesh tells anyone.
struct MeshRecipe {
    std::vector<MeshCounts> counts;
    std::vector<double> places;

    /// Nothing for a mesh that was whole from the start.
    static std::optional<MeshRecipe> of(const Mesh& mesh);
};

} // namespace voxflow::detail

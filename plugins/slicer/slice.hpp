#pragma once

#include <voxflow/mesh/mesh_data.hpp>

#include <optional>

namespace voxflow::plugins::slicer {

enum class Cap { automatic, fan, zigzag, none };

struct SliceOptions {
    Vec3 origin = {}, normal = {0, 0, 1}; ///< the normal points to `above`, and need not have length one
    Cap cap = Cap::automatic;
    bool simplify = true;
    std::optional<bool> uv = {}; ///< whether the halves' caps get UVs; by default, if the mesh has any
    bool wants_below = true, wants_above = true;
};

struct Slices {
    MeshData below, above;
    MeshData section;           ///< the cap of `below`, with UVs
    std::size_t open_edges = 0; ///< of the section, which belong to no ring and got no cap
};

/// Cuts a mesh with a plane. A closed mesh gives closed halves for any plane, through vertices, edges and faces too.
/// A vertex within 64 ulps of the plane counts as on it. Caps are triangles, in the face group "cap".
Slices slice(const MeshData& mesh, const SliceOptions& options);

} // namespace voxflow::plugins::slicer

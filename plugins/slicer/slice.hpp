#pragma once

#include <voxflow/mesh/mesh_data.hpp>

#include <optional>

namespace voxflow::plugins::slicer {

enum class Cap { automatic, fan, zigzag, none };

struct SliceOptions {
    /// The normal points to `above`, and need not have length one.
    Vec3 origin = {}, normal = {0, 0, 1};
    Cap cap = Cap::automatic;
    bool simplify = true;
    /// This says whether the caps of the halves get UVs. By default they do if the mesh has any.
    std::optional<bool> uv = {};
    bool wants_below = true, wants_above = true;
};

struct Slices {
    MeshData below, above;
    MeshData section;           ///< The section is the cap of `below`, with UVs.
    std::size_t open_edges = 0; ///< This many edges of the section belong to no ring, and so got no cap.
};

/// Cuts a mesh with a plane. A closed mesh gives closed halves for any plane, through vertices, edges and faces too.
/// A vertex within 64 ulps of the plane counts as on it. Caps are triangles, in the face group "cap".
Slices slice(const MeshData& mesh, const SliceOptions& options);

} // namespace voxflow::plugins::slicer

#pragma once

#include <voxflow/geometry/triangle_tree.hpp>
#include <voxflow/volume/box.hpp>

#include <functional>

namespace voxflow::plugins::volume {

/// The holes of an open surface, in the index space of a lattice, and caps that shut them.
///
/// The surface and its caps together have a whole winding number, which scan conversion finds exactly. Less the caps'
/// own, that is the surface's generalised winding number. The caps' is small but near them, so that little is left to
/// work out voxel by voxel.
class Gaps {
public:
    /// `sides` are the unmatched sides of `mesh`, whose coinciding vertices are one.
    Gaps(const MeshData& mesh, const std::vector<std::size_t>& sides);
    Gaps(const Gaps&) = delete;
    Gaps& operator=(const Gaps&) = delete;

    /// Triangles on the mesh's vertices.
    const std::vector<VertexIndex>& cap_corners() const { return caps_.corners; }

    /// The caps' winding number. A point on a cap counts as moved aside as in scan conversion.
    double winding_number(Vec3 point) const;

    /// Covers a box with cells in each of which that number rounds to one value. Cells are single voxels, and `close`,
    /// where it may pass a half or a cap within `reach` voxels.
    void for_each_cell(const Box& box, double reach,
                       const std::function<void(const Box& cell, double number, bool close)>& visit) const;

private:
    MeshData rims_, caps_; ///< a rim's edge is a triangle without area
    Triangles rim_triangles_, cap_triangles_;
    TriangleTree rim_tree_, cap_tree_;
};

} // namespace voxflow::plugins::volume

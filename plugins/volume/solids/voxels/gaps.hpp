#pragma once

#include <voxflow/geometry/triangle_tree.hpp>
#include <voxflow/volume/box.hpp>

#include <functional>

namespace voxflow::plugins::volume {

/// Finds the gaps of an open surface, and shuts each with a cap of triangles. All is in the index space of a lattice.
///
/// A voxel is inside an open surface if the surface's generalised winding number there is above a half in size. That
/// number is slow to work out at each voxel, so it is split in two:
///
///     winding number of the surface = winding number of the capped surface - winding number of the caps
///
/// The capped surface is closed, so the first term is a whole number, which counting the crossings along each row finds
/// quickly and exactly. The second term is small and smooth everywhere except near the caps. It rounds to one value
/// throughout large boxes, and only few voxels need it worked out one by one.
class Gaps {
public:
    /// `sides` are the unmatched sides of `mesh`. The mesh must be welded, so that no two vertices in use coincide.
    Gaps(const MeshData& mesh, const std::vector<std::size_t>& sides);
    Gaps(const Gaps&) = delete;
    Gaps& operator=(const Gaps&) = delete;

    /// Returns the triangles of the caps, each as three vertices of the mesh.
    const std::vector<VertexIndex>& cap_corners() const { return caps_.corners; }

    /// Returns the caps' winding number. A point on a cap counts as moved aside, as it does in `append_crossings`.
    double winding_number(Vec3 point) const;

    /// Covers a box with cells, and visits each with a number that rounds as the caps' winding number does
    /// throughout the cell. Where a cap, or a change in the rounded number, may lie within `reach` voxels,
    /// the cells are single voxels, the number is theirs, and `close` is true.
    void for_each_cell(const Box& box, double reach,
                       const std::function<void(const Box& cell, double number, bool close)>& visit) const;

    /// Visits boxes that cover those voxels of a box at which the caps' winding number may not round to zero. Where it
    /// changes, they are no longer than `side`.
    void for_each_affected_box(const Box& box, int side, const std::function<void(const Box&)>& visit) const;

    /// Returns the area of the caps.
    double area() const { return area_; }

private:
    /// Returns a number that rounds as the caps' winding number does, if that is sure to round to one value within
    /// `reach` voxels of a box.
    std::optional<double> steady_number(const Box& box, double reach) const;

    /// Each edge of a rim is kept as a triangle without area, so that a `TriangleTree` can find the nearest one.
    MeshData rims_;
    MeshData caps_;
    Triangles rim_triangles_, cap_triangles_;
    TriangleTree rim_tree_, cap_tree_;
    double area_ = 0;
};

} // namespace voxflow::plugins::volume

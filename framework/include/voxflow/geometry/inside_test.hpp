#pragma once

#include <voxflow/geometry/column_grid.hpp>
#include <voxflow/geometry/triangle_tree.hpp>

#include <memory>
#include <mutex>

namespace voxflow {

namespace detail {
class ClearSpace;
} // namespace detail

/// Tells whether points are inside a mesh.
///
/// A point is inside if its winding number is not zero. That is decided exactly: rays through edges and vertices,
/// cavities, overlapping parts and inside-out meshes all give the right answer. A point on the surface is not inside.
/// If the surface has gaps, a point is inside if its generalised winding number is beyond ±½. Several threads may use
/// one test at once.
class InsideTest {
public:
    /// The mesh must outlive the test.
    explicit InsideTest(const MeshData& mesh);

    bool contains(Vec3 point) const;

    /// Returns whether the surface has no gap. A seam between vertices at the same position is not a gap.
    bool watertight() const { return gaps_ == 0; }
    /// Returns what to tell the user about a mesh that is not closed, or an empty string for one that is.
    std::string warning() const;

    const Triangles& triangles() const { return triangles_; }
    /// Returns the grid for lines along an axis, which is built on first use.
    const ColumnGrid& columns(int axis) const;
    /// Returns the tree of the triangles, which is built on first use.
    const TriangleTree& tree() const;

private:
    Triangles triangles_;
    bool closed_ = true;
    std::size_t gaps_ = 0;
    std::shared_ptr<const detail::ClearSpace> clear_space_;
    /// There is one flag for each of the three grids, and the last is for the tree.
    mutable std::array<std::once_flag, 4> built_;
    mutable std::array<std::optional<ColumnGrid>, 3> columns_;
    mutable std::optional<TriangleTree> tree_;
};

} // namespace voxflow

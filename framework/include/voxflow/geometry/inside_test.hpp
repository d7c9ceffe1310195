#pragma once

#include <voxflow/geometry/column_grid.hpp>
#include <voxflow/geometry/triangle_tree.hpp>

#include <memory>
#include <mutex>

namespace voxflow {

namespace detail {
class ClearSpace;
} // namespace detail

/// Inside means a non-zero winding number, decided exactly: rays through edges and vertices, cavities, overlapping
/// parts and inside-out meshes all give the right answer. A point on the surface is not inside. Where the surface has
/// gaps, inside means a generalised winding number beyond ±½. Safe from any thread.
class InsideTest {
public:
    /// The mesh must outlive the test.
    explicit InsideTest(const MeshData& mesh);

    bool contains(Vec3 point) const;

    /// Whether the surface has no gap. Seams between vertices at one position are none.
    bool watertight() const { return gaps_ == 0; }
    /// What to tell the user about a mesh that is not closed; empty for one that is.
    std::string warning() const;

    const Triangles& triangles() const { return triangles_; }
    /// Built on first use.
    const ColumnGrid& columns(int axis) const;
    const TriangleTree& tree() const;

private:
    Triangles triangles_;
    bool closed_ = true;
    std::size_t gaps_ = 0;
    std::shared_ptr<const detail::ClearSpace> clear_space_;
    mutable std::array<std::once_flag, 4> built_;
    mutable std::array<std::optional<ColumnGrid>, 3> columns_;
    mutable std::optional<TriangleTree> tree_;
};

} // namespace voxflow

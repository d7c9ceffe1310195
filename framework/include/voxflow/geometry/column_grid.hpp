#pragma once

#include <voxflow/geometry/triangles.hpp>

#include <optional>

namespace voxflow {

/// Finds the triangles that a line along one axis passes through, exactly. A line through an edge or a vertex counts as
/// moved aside by an infinitely small step, so it meets each sheet of a closed surface once. Several threads may use
/// one grid at once.
class ColumnGrid {
public:
    struct Crossing {
        double height; ///< This is the coordinate along the axis. It is the only result that is rounded.
        int step;      ///< The winding number gains this much where a point on its way up crosses the triangle.
        std::size_t triangle;
    };

    /// The triangles must outlive the grid.
    ColumnGrid(const Triangles& triangles, int axis);

    /// Returns the winding number of a point: the crossings above it, each counted by the way that its triangle faces.
    /// Returns nothing if the point lies on a triangle.
    std::optional<int> winding_number(Vec3 point) const;

    /// Replaces the contents of `found` with all crossings of the line through a point, the lowest first.
    void crossings(Vec3 point, std::vector<Crossing>& found) const;

private:
    /// A level divides a rectangle into equal cells. A crowded cell has a finer level of its own. The cell before
    /// `first_cell` stands for the level's long, thin triangles, whose entries are a tree.
    struct Level {
        Vec2 low, scale;
        int columns = 1, rows = 1;
        std::size_t first_cell = 0;
    };
    /// A cell's triangles are the `count` entries from `begin` on. `finer` is its finer level, or 0 if it has none.
    struct Cell {
        std::size_t begin = 0;
        std::uint32_t count = 0, finer = 0;
    };
    class Builder;

    /// Calls `visit(triangles)` with lists that hold, once each, the triangles that the line through a point may meet.
    template <class Visit>
    void for_each_list(Vec2 point, Visit&& visit) const;

    const Triangles& triangles_;
    int axis_;
    std::vector<Level> levels_;
    std::vector<Cell> cells_;
    std::vector<std::uint32_t> entries_;
};

} // namespace voxflow

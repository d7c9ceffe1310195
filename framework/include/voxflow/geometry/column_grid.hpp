#pragma once

#include <voxflow/geometry/triangles.hpp>

#include <optional>

namespace voxflow {

/// Finds the triangles that a line along one axis passes through, exactly. A line through an edge or a vertex counts as
/// moved aside by an infinitely small step, so it meets each sheet of a closed surface once. Safe from any thread.
class ColumnGrid {
public:
    struct Crossing {
        double height; ///< along the axis; this alone is rounded
        int step;      ///< what the winding number gains there, going up
        std::size_t triangle;
    };

    /// The triangles must outlive the grid.
    ColumnGrid(const Triangles& triangles, int axis);

    /// The crossings above a point, counted by their sense; nothing if the point lies on a triangle.
    std::optional<int> winding_number(Vec3 point) const;

    /// All crossings of the line through a point, from below.
    void crossings(Vec3 point, std::vector<Crossing>& found) const;

private:
    /// Even cells over a rectangle. A crowded cell has a finer level of its own.
    struct Level {
        Vec2 low, scale;
        int columns = 1, rows = 1;
        std::size_t first_cell = 0;
    };
    struct Cell {
        std::size_t begin = 0;
        std::uint32_t count = 0, finer = 0;
    };
    class Builder;

    std::span<const std::uint32_t> candidates(Vec2 point) const;

    const Triangles& triangles_;
    int axis_;
    std::vector<Level> levels_;
    std::vector<Cell> cells_;
    std::vector<std::uint32_t> entries_;
};

} // namespace voxflow

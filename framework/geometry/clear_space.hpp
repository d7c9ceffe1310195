#pragma once

#include <voxflow/geometry/triangles.hpp>
#include <voxflow/volume/bit_row.hpp>

#include <atomic>

namespace voxflow::detail {

/// Remembers the answers of the inside test for the space that is clear of triangles.
///
/// The surface's bounding box is divided into columns of 64 coarse cells, with one bit for each cell. A run of cells
/// that no triangle's box touches lies wholly on one side of a surface without gaps, so the answer for one of its
/// points holds for all the others.
class ClearSpace {
public:
    explicit ClearSpace(const Triangles& triangles);

    /// Returns `test(point)`, or what the test gave earlier for a point in the same run of clear cells. Any thread may
    /// call this.
    template <class Test>
    bool remembered(Vec3 point, Test&& test) const {
        if (columns_.empty()) return test(point);
        const Index3 cell = cell_of(point);
        Column& column = columns_[std::size_t(cell.y * cells_across_ + cell.x)];
        const Word bit = Word{1} << cell.z;
        if ((column.known.load(std::memory_order_acquire) & bit) != 0)
            return (column.inside.load(std::memory_order_relaxed) & bit) != 0;
        const bool inside = test(point);
        if ((column.touched & bit) != 0) return inside;
        // The run reaches up and down from the point's cell to the nearest cells that a triangle touches.
        const Word run = low_bits(std::countr_zero(column.touched & ~(bit - 1))) &
                         ~low_bits(int(std::bit_width(column.touched & (bit - 1))));
        if (inside) column.inside |= run;
        column.known |= run;
        return inside;
    }

private:
    struct Column {
        Word touched = 0;
        std::atomic<Word> known = 0, inside = 0;
    };

    /// Returns the cell of a point. Rounding cannot make the cell fall as a coordinate rises, so a point within a
    /// triangle's box always lands within the cells of that box.
    Index3 cell_of(Vec3 point) const {
        const auto at = [&](int axis, int cells) {
            return int(std::min(std::max(0.0, (point[axis] - low_[axis]) * scale_[axis]), cells - 1.0));
        };
        return {at(0, cells_across_), at(1, cells_across_), at(2, word_bits)};
    }

    int cells_across_;
    Vec3 low_, scale_;
    /// There are no columns if the surface is flat, or if its triangles are too large for remembering to pay.
    mutable std::vector<Column> columns_;
};

} // namespace voxflow::detail

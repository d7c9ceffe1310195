#pragma once

#include <voxflow/geometry/triangles.hpp>
#include <voxflow/volume/bit_row.hpp>

#include <atomic>

namespace voxflow::detail {

/// Coarse cells over a surface's box, as columns of 64 bits. A stretch of cells that no triangle's box touches is all
/// on one side of a surface without gaps, so the answer for one point of it is kept for the others.
class ClearSpace {
public:
    explicit ClearSpace(const Triangles& triangles);

    /// `test(point)`, or what it gave before in the same stretch. Safe from any thread.
    template <class Test>
    bool remembered(Vec3 point, Test&& test) const {
        if (columns_.empty()) return test(point);
        const Index3 cell = cell_of(point);
        Column& column = columns_[std::size_t(cell.y * side_ + cell.x)];
        const Word bit = Word{1} << cell.z;
        if ((column.known.load(std::memory_order_acquire) & bit) != 0)
            return (column.inside.load(std::memory_order_relaxed) & bit) != 0;
        const bool inside = test(point);
        if ((column.touched & bit) != 0) return inside;
        const Word stretch = low_bits(std::countr_zero(column.touched & ~(bit - 1))) &
                             ~low_bits(int(std::bit_width(column.touched & (bit - 1))));
        if (inside) column.inside |= stretch;
        column.known |= stretch;
        return inside;
    }

private:
    struct Column {
        Word touched = 0;
        std::atomic<Word> known = 0, inside = 0;
    };

    /// Rises with each coordinate however that is rounded, so a point in a triangle's box is in that box's cells.
    Index3 cell_of(Vec3 point) const {
        const auto at = [&](int axis, int cells) {
            return int(std::min(std::max(0.0, (point[axis] - low_[axis]) * scale_[axis]), cells - 1.0));
        };
        return {at(0, side_), at(1, side_), at(2, word_bits)};
    }

    int side_;
    Vec3 low_, scale_;
    mutable std::vector<Column> columns_; ///< empty if the triangles are too large for it to pay
};

} // namespace voxflow::detail

#include "distances/passes/column_gaps.hpp"

#include <voxflow/core/work.hpp>

#include <algorithm>

namespace voxflow::plugins::distances {
namespace {

/// Follows the columns that have not met an off voxel yet, 64 at a time.
class OpenColumns {
public:
    OpenColumns(const Block& block, int z, int stride)
        : gaps_(std::size_t(stride) * std::size_t(block.box().size().y)) {
        for (int row = 0; row < block.box().size().y; ++row)
            for (int word = 0; word < block.words(); ++word)
                open_.push_back({block.bits(block.box().min.y + row, z)[word], row * block.words() + word,
                                 std::size_t(row) * std::size_t(stride) + std::size_t(word) * word_bits});
    }

    bool any() const { return !open_.empty(); }
    /// Gives a gap to the columns that are off in a slice of a block, which is not uniform.
    void meet(const Block& slices, int z, int gap) {
        const Word* slice = slices.bits(slices.box().min.y, z);
        for (Columns& columns : open_) {
            close(columns, columns.bits & ~slice[columns.word], gap);
        }
    }
    void close_all(int gap) {
        for (Columns& columns : open_) close(columns, columns.bits, gap);
    }
    void forget_closed() {
        std::erase_if(open_, [](const Columns& columns) { return columns.bits == 0; });
    }
    std::vector<int> gaps() && { return std::move(gaps_); }

private:
    struct Columns {
        Word bits = 0;
        /// These are the number of their word in a slice, and the place of the first one's gap.
        int word = 0;
        std::size_t first = 0;
    };

    void close(Columns& columns, Word closed, int gap) {
        for_each_bit(closed, [&](int bit) { gaps_[columns.first + std::size_t(bit)] = gap; });
        columns.bits &= ~closed;
    }

    std::vector<Columns> open_;
    std::vector<int> gaps_;
};

} // namespace

std::vector<int> column_gaps(const Field& mask, const Block& block, bool above, const Lines& lines, int stride) {
    constexpr int slices_at_a_time = 32;
    const Box &box = block.box(), &bounds = mask.lattice().bounds;
    const int outermost = above ? box.max.z : box.min.z, direction = above ? 1 : -1;
    const int room = above ? bounds.max.z - outermost : outermost - bounds.min.z, end = std::min(room, lines.reach);
    const auto z_at = [&](int gap) { return outermost + direction * (gap + 1); };

    OpenColumns columns(block, outermost, stride);
    for (int first = 0; first < end && columns.any(); first += slices_at_a_time) {
        check_cancelled();
        const int last = std::min(first + slices_at_a_time, end) - 1;
        Box wanted = box;
        wanted.min.z = std::min(z_at(first), z_at(last));
        wanted.max.z = std::max(z_at(first), z_at(last));
        const Block slices = mask.read(wanted);
        if (slices.uniform() == 0.0) columns.close_all(first);
        for (int gap = first; gap <= last && !slices.uniform(); ++gap) columns.meet(slices, z_at(gap), gap);
        columns.forget_closed();
    }
    columns.close_all((above ? lines.off_after : lines.off_before) ? end : lines.reach);
    return std::move(columns).gaps();
}

} // namespace voxflow::plugins::distances

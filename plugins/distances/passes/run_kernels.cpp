#include "distances/passes/run_kernels.hpp"

#include "distances/passes/column_gaps.hpp"

#include <voxflow/core/work.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "distances/passes/run_kernels.cpp"
#include <hwy/aligned_allocator.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace voxflow::plugins::distances::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// The rows of a plane start at multiples of so many samples, which no vector is longer than.
constexpr int row_alignment = 16;
template <class T>
using Lanes = hn::CappedTag<T, row_alignment>;

int rounded_up(int count, int multiple) { return (count + multiple - 1) / multiple * multiple; }

/// Rows are short, so a call of `memcpy` for each would take longer than this.
template <class T>
HWY_INLINE void copy_row(const T* source, int length, T* target) {
    const Lanes<T> lanes;
    const int count = int(hn::Lanes(lanes)), whole = length / (2 * count) * 2 * count;
    for (int x = 0; x < whole; x += 2 * count) {
        const auto first = hn::LoadU(lanes, source + x), second = hn::LoadU(lanes, source + x + count);
        hn::StoreU(first, lanes, target + x);
        hn::StoreU(second, lanes, target + x + count);
    }
    if (whole < length) std::copy(source + whole, source + length, target + whole);
}

/// Makes the pass along `width` lines that lie side by side: the voxels of a line are `width` samples apart.
template <class T>
class LineBundle {
public:
    LineBundle(int width, int length, const Lines& lines)
        : lines_(lines), width_(std::size_t(width)), size_(width_ * std::size_t(length)), is_far_(width_) {
        const int needed = std::min(lines.reach, length);
        last_step_ = rounded_up(std::min(needed, most_steps), steps_between_looks);
        sees_all_ = needed <= last_step_;
        for (std::int64_t step = 0; step <= last_step_; ++step)
            costs_.push_back(T(step < lines.reach ? lines.weight * step * step : lines.limit));
        margin_ = std::size_t(rounded_up(last_step_ * width, row_alignment));
        const std::size_t after = margin_ + group_size();
        before_ = hwy::AllocateAligned<T>(margin_ + size_ + after);
        after_ = hwy::AllocateAligned<T>(size_ + group_size());
        if (!before_ || !after_) throw std::bad_alloc();
        std::fill_n(before_.get(), margin_, T(lines.off_before ? 0 : lines.limit));
        std::fill_n(input() + size_, after, T(lines.off_after ? 0 : lines.limit));
    }

    T* input() { return before_.get() + margin_; }
    const T* output() const { return after_.get(); }

    void apply() {
        std::size_t far_lines = 0;
        for (std::size_t first = 0; first < size_ && far_lines < width_; first += group_size()) {
            const std::size_t end = std::min(first + group_size(), size_);
            if (far_lines > 0 && are_all_far(first, end)) continue;
            if (search(input() + first, after_.get() + first)) continue;
            for (std::size_t place = first; place < end; ++place)
                far_lines += std::exchange(is_far_[place % width_], 1) == 0 ? 1 : 0;
        }
        for (std::size_t line = 0; line < width_ && far_lines > 0; ++line)
            if (std::exchange(is_far_[line], 0) != 0) follow_envelope(line);
    }

private:
    using Vector = hn::Vec<Lanes<T>>;
    /// So many steps take about as long as the lower envelope does.
    static constexpr int most_steps = sizeof(T) == 2 ? 256 : sizeof(T) == 4 ? 128 : 24;
    static constexpr int steps_between_looks = 4;

    static std::size_t group_size() { return 4 * hn::Lanes(Lanes<T>()); }

    static HWY_INLINE Vector lowered(Vector least, const T* one, const T* other, Vector cost) {
        const Vector nearer = hn::Min(hn::LoadU(Lanes<T>(), one), hn::LoadU(Lanes<T>(), other));
        // The wider types have room for twice the limit.
        if constexpr (sizeof(T) == 2) return hn::Min(least, hn::SaturatedAdd(nearer, cost));
        else return hn::Min(least, hn::Add(nearer, cost));
    }

    /// Makes the pass for one group of samples. Returns false if it would take more steps than it may.
    HWY_INLINE bool search(const T* samples, T* results) const {
        const Lanes<T> lanes;
        const std::size_t count = hn::Lanes(lanes), width = width_;
        Vector a = hn::Load(lanes, samples), b = hn::Load(lanes, samples + count);
        Vector c = hn::Load(lanes, samples + 2 * count), d = hn::Load(lanes, samples + 3 * count);
        const T *back = samples, *ahead = samples, *costs = costs_.data(), *const last = costs + last_step_;
        while (costs < last) {
            const Vector greatest = hn::Max(hn::Max(a, b), hn::Max(c, d));
            if (hn::AllTrue(lanes, hn::Eq(hn::Min(greatest, hn::Set(lanes, costs[1])), greatest))) break;
#pragma GCC unroll 4
            for (int step = 0; step < steps_between_looks; ++step) {
                const Vector cost = hn::Set(lanes, *++costs);
                back -= width;
                ahead += width;
                a = lowered(a, back, ahead, cost);
                b = lowered(b, back + count, ahead + count, cost);
                c = lowered(c, back + 2 * count, ahead + 2 * count, cost);
                d = lowered(d, back + 3 * count, ahead + 3 * count, cost);
            }
        }
        hn::Store(a, lanes, results);
        hn::Store(b, lanes, results + count);
        hn::Store(c, lanes, results + 2 * count);
        hn::Store(d, lanes, results + 3 * count);
        return costs < last || sees_all_;
    }

    bool are_all_far(std::size_t first, std::size_t end) const {
        std::size_t line = first % width_;
        for (std::size_t place = first; place < end; ++place) {
            if (is_far_[line] == 0) return false;
            line = line + 1 < width_ ? line + 1 : 0;
        }
        return true;
    }

    void follow_envelope(std::size_t line) {
        values_.resize(size_ / width_);
        for (std::size_t place = 0; place < values_.size(); ++place)
            values_[place] = std::int64_t(input()[line + place * width_]);
        envelope_.apply(values_, lines_);
        for (std::size_t place = 0; place < values_.size(); ++place) after_[line + place * width_] = T(values_[place]);
    }

    Lines lines_;
    std::size_t width_, size_, margin_ = 0;
    int last_step_ = 0;
    /// This says that nothing beyond the last step can count.
    bool sees_all_ = false;
    /// This has what each number of steps adds.
    std::vector<T> costs_;
    /// The first has the input, with a margin on both sides.
    decltype(hwy::AllocateAligned<T>(0)) before_, after_;
    std::vector<char> is_far_;
    LowerEnvelope envelope_;
    std::vector<std::int64_t> values_;
};

/// Counts the steps from each voxel of a slice to the last off voxel in its column, as the slices go by in one
/// direction.
template <class T>
class ColumnCounts {
public:
    ColumnCounts(const Field& mask, const Block& bits, bool from_above, const Lines& lines, int stride)
        : bits_(bits), lines_(lines), stride_(std::size_t(stride)) {
        const std::vector<int> gaps = column_gaps(mask, bits, from_above, lines, stride);
        counts_.assign(gaps.begin(), gaps.end());
    }

    /// Moves one row on to a slice, and returns its counts.
    HWY_INLINE const T* advance(int y, int z) {
        const Lanes<T> lanes;
        T* const counts = counts_.data() + std::size_t(y - bits_.box().min.y) * stride_;
        const Word* row = bits_.bits(y, z);
        const auto one = hn::Set(lanes, T{1}), most = hn::Set(lanes, T(lines_.reach));
        for (std::size_t x = 0, end = stride_; x < end; x += hn::Lanes(lanes)) {
            const Word word = row[x / word_bits] >> x % word_bits;
            const auto is_on = hn::LoadMaskBits(lanes, reinterpret_cast<const std::uint8_t*>(&word));
            const auto next = hn::Min(hn::Add(hn::LoadU(lanes, counts + x), one), most);
            hn::StoreU(hn::IfThenElseZero(is_on, next), lanes, counts + x);
        }
        return counts;
    }

    /// Turns a row of counts from the other direction into squared distances to the nearer of the two voxels.
    HWY_INLINE void advance_and_square(int y, int z, T* row) {
        const Lanes<T> lanes;
        const T* counts = advance(y, z);
        const auto most = hn::Set(lanes, T(lines_.reach)), limit = hn::Set(lanes, T(lines_.limit));
        const auto weight = hn::Set(lanes, T(lines_.weight));
        for (std::size_t x = 0, end = stride_; x < end; x += hn::Lanes(lanes)) {
            const auto steps = hn::Min(hn::LoadU(lanes, counts + x), hn::Load(lanes, row + x));
            hn::Store(hn::IfThenElse(hn::Eq(steps, most), limit, hn::Mul(hn::Mul(steps, steps), weight)), lanes,
                      row + x);
        }
    }

private:
    const Block& bits_;
    Lines lines_;
    std::size_t stride_;
    std::vector<T> counts_;
};

/// In an image the pass along y is the first, and so need only count the steps from the last off voxel, up and down.
template <class T>
void measure_y_in_image(std::span<Block> run, const Block& bits, const Lines& lines) {
    const auto width = std::size_t(bits.box().size().x);
    const int z = bits.box().min.z;
    const T reach = T(lines.reach), limit = T(lines.limit), weight = T(lines.weight);
    std::vector<T> counts(width, lines.off_before ? 0 : reach);
    for (Block& block : run) {
        const Block is_on = bits.reframed(block.box()).converted(SampleType::uint8);
        for (int y = block.box().min.y; y <= block.box().max.y; ++y) {
            const std::uint8_t* on = is_on.row<std::uint8_t>(y, z).data();
            T* const row = block.writable_row<T>(y, z).data();
            for (std::size_t x = 0; x < width; ++x) row[x] = counts[x] = T(std::min(T(counts[x] + 1), reach) * on[x]);
        }
    }
    counts.assign(width, lines.off_after ? 0 : reach);
    for (auto block = run.rbegin(); block != run.rend(); ++block)
        for (int y = block->box().max.y; y >= block->box().min.y; --y) {
            T* const row = block->writable_row<T>(y, z).data();
            for (std::size_t x = 0; x < width; ++x) {
                const T steps = counts[x] = std::min(T(counts[x] + 1), row[x]);
                row[x] = steps == reach ? limit : T(steps * steps * weight);
            }
        }
}

template <class T>
void measure_z_and_y(std::span<Block> run, const Field& mask, const Lines& along_z, const Lines& along_y) {
    const Box box = run.front().box() | run.back().box();
    const Block bits = mask.read(box);
    if (bits.uniform() == 0.0) {
        for (Block& block : run) block = Block::filled(block.box(), block.type(), 0);
        return;
    }
    for (Block& block : run) block = Block(block.box(), block.type());
    if (mask.lattice().bounds.size().z == 1) {
        measure_y_in_image<T>(run, bits, along_y);
        return;
    }
    const int width = box.size().x, stride = rounded_up(width, row_alignment);
    const auto start_of = [&](int y) { return std::ptrdiff_t{y - box.min.y} * stride; };

    ColumnCounts<T> from_above(mask, bits, true, along_z, stride);
    for (Block& block : run)
        for (int z = box.max.z; z >= box.min.z; --z)
            for (int y = block.box().min.y; y <= block.box().max.y; ++y)
                copy_row(from_above.advance(y, z), width, block.writable_row<T>(y, z).data());

    ColumnCounts<T> from_below(mask, bits, false, along_z, stride);
    LineBundle<T> slice(stride, box.size().y, along_y);
    std::fill_n(slice.input(), start_of(box.max.y + 1), T{0});
    for (int z = box.min.z; z <= box.max.z; ++z) {
        check_cancelled();
        for (const Block& block : run)
            for (int y = block.box().min.y; y <= block.box().max.y; ++y) {
                copy_row(block.row<T>(y, z).data(), width, slice.input() + start_of(y));
                from_below.advance_and_square(y, z, slice.input() + start_of(y));
            }
        slice.apply();
        for (Block& block : run)
            for (int y = block.box().min.y; y <= block.box().max.y; ++y)
                copy_row(slice.output() + start_of(y), width, block.writable_row<T>(y, z).data());
    }
}

template <class T>
void measure_x(std::span<Block> run, const Lines& along_x) {
    const Box box = run.front().box() | run.back().box();
    for (Block& block : run) block = block.dense();
    LineBundle<T> line(1, box.size().x, along_x);
    for_each_row(box, [&](int y, int z) HWY_ATTR {
        check_cancelled();
        for (const Block& block : run)
            copy_row(block.row<T>(y, z).data(), block.box().size().x, line.input() + (block.box().min.x - box.min.x));
        line.apply();
        for (Block& block : run)
            copy_row(line.output() + (block.box().min.x - box.min.x), block.box().size().x,
                     block.writable_row<T>(y, z).data());
    });
}

void first_passes(std::span<Block> run, const Field& mask, const Lines& along_z, const Lines& along_y) {
    if (run.front().type() == SampleType::uint16) measure_z_and_y<std::uint16_t>(run, mask, along_z, along_y);
    else if (run.front().type() == SampleType::uint32) measure_z_and_y<std::uint32_t>(run, mask, along_z, along_y);
    else measure_z_and_y<std::uint64_t>(run, mask, along_z, along_y);
}

void last_pass(std::span<Block> run, const Lines& along_x) {
    if (run.front().type() == SampleType::uint16) measure_x<std::uint16_t>(run, along_x);
    else if (run.front().type() == SampleType::uint32) measure_x<std::uint32_t>(run, along_x);
    else measure_x<std::uint64_t>(run, along_x);
}

template <class T>
void take_roots(const Block& squares, float unit, float* roots) {
    const auto* samples = reinterpret_cast<const T*>(squares.bytes().data());
    const std::int64_t count = squares.box().count();
    for (std::int64_t index = 0; index < count; ++index) roots[index] = unit * std::sqrt(float(samples[index]));
}

void roots_of_block(const Block& squares, float unit, float* roots) {
    if (squares.type() == SampleType::uint8) take_roots<std::uint8_t>(squares, unit, roots);
    else if (squares.type() == SampleType::uint16) take_roots<std::uint16_t>(squares, unit, roots);
    else if (squares.type() == SampleType::uint32) take_roots<std::uint32_t>(squares, unit, roots);
    else take_roots<std::uint64_t>(squares, unit, roots);
}

} // namespace
} // namespace voxflow::plugins::distances::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace voxflow::plugins::distances {

HWY_EXPORT(first_passes);
HWY_EXPORT(last_pass);
HWY_EXPORT(roots_of_block);

SampleType type_for_passes(std::int64_t limit) {
    if (limit <= std::numeric_limits<std::uint16_t>::max()) return SampleType::uint16;
    return limit <= std::numeric_limits<std::int32_t>::max() ? SampleType::uint32 : SampleType::uint64;
}

void measure_along_z_and_y(std::span<Block> run, const Field& mask, const Lines& along_z, const Lines& along_y) {
    HWY_DYNAMIC_DISPATCH(first_passes)(run, mask, along_z, along_y);
}

void measure_along_x(std::span<Block> run, const Lines& along_x) {
    if (std::ranges::all_of(run, [](const Block& block) { return block.uniform() == 0.0; })) return;
    HWY_DYNAMIC_DISPATCH(last_pass)(run, along_x);
}

Block scaled_roots(const Block& squares, double unit) {
    if (const auto square = squares.uniform())
        return Block::filled(squares.box(), SampleType::float32, float(unit) * std::sqrt(float(*square)));
    Block roots(squares.box(), SampleType::float32);
    HWY_DYNAMIC_DISPATCH(roots_of_block)(squares, float(unit), reinterpret_cast<float*>(roots.writable_bytes().data()));
    return roots;
}

} // namespace voxflow::plugins::distances
#endif

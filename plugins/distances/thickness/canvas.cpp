#include "distances/thickness/canvas.hpp"

#include <voxflow/core/work.hpp>

#include <algorithm>
#include <array>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "distances/thickness/canvas.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace voxflow::plugins::distances::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// Holds the squares of a box in a signed type that has room for three times the greatest.
template <class T>
class Canvas {
public:
    Canvas(const Block& squares, const Metric& metric)
        : box_(squares.box()), metric_(metric),
          block_({box_.min, box_.max + Index3{widest_vector, 0, 0}}, sample_type_of<T>()) {
        block_.fill(block_.box().cut(0, box_.max.x + 1)[1], 0);
        block_.paste(squares.converted(block_.type()));
        row_stride_ = block_.box().size().x;
        slice_stride_ = row_stride_ * box_.size().y;
        samples_ = block_.writable_row<T>(box_.min.y, box_.min.z).data();
    }

    void add(std::span<const Ball> balls) {
        check_cancelled();
        for (const Ball& ball : balls) {
            const Box region = ball.needed & box_;
            if (region.empty()) continue;
            if (cost_of(ball.needed) <= most_for_small_ball) paint(ball, region);
            else if (touches(ball, region)) large_.push_back({ball.square, ball.centre, region});
        }
    }

    Block finish() {
        std::ranges::sort(large_, std::greater(), &Ball::square);
        List all;
        all.reserve(large_.size());
        for (const Ball& ball : large_) all.push_back(&ball);
        paint_large(box_, all);
        return block_.reframed(box_);
    }

private:
    /// This has balls by falling size.
    using List = std::vector<const Ball*>;
    static constexpr int widest_vector = 16;
    using Lanes = hn::CappedTag<T, widest_vector>;
    /// These count vectors, as `cost_of` does.
    static constexpr std::int64_t most_for_small_ball = 2048, most_for_undivided_region = 64;
    static constexpr std::size_t balls_between_looks = 8;

    static int lane_count() { return int(hn::Lanes(Lanes())); }
    static std::int64_t cost_of(const Box& box) {
        const Index3 size = box.max - box.min + Index3::all(1);
        return std::int64_t{(size.x + lane_count() - 1) / lane_count()} * size.y * size.z;
    }

    T* at(Index3 voxel) const {
        const Index3 offset = voxel - box_.min;
        return samples_ + offset.x + offset.y * row_stride_ + offset.z * slice_stride_;
    }

    /// The region is within the ball's needed box.
    HWY_INLINE bool touches(const Ball& ball, const Box& region) const {
        return metric_.squared(highest(lowest(ball.centre, region.max), region.min) - ball.centre) < ball.square;
    }

    /// The region is within the ball's needed box, so each axis alone adds less than the square.
    HWY_INLINE void paint(const Ball& ball, const Box& region) {
        const Lanes lanes;
        const auto square = hn::Set(lanes, T(ball.square)), weight_x = hn::Set(lanes, T(metric_.weights.x));
        const std::int64_t weight_y = metric_.weights.y, weight_z = metric_.weights.z;
        const Index3 first = region.min - ball.centre, last = region.max - ball.centre;
        const std::ptrdiff_t row_stride = row_stride_, slice_stride = slice_stride_;
        const auto first_y = hn::Set(lanes, T(weight_y * first.y * first.y));
        const auto first_growth = hn::Set(lanes, T(weight_y * (2 * first.y + 1))),
                   twice_y = hn::Set(lanes, T(2 * weight_y));
        T* column = at(region.min);
        for (int x = first.x; x <= last.x; x += lane_count()) {
            const auto is_within = hn::FirstN(lanes, std::size_t(std::min(last.x - x + 1, lane_count())));
            const auto steps = hn::IfThenElseZero(is_within, hn::Iota(lanes, T(x)));
            const auto spare = hn::IfThenElseZero(is_within, hn::Sub(square, hn::Mul(hn::Mul(steps, steps), weight_x)));
            T* slice = column;
            for (int z = first.z; z <= last.z; ++z) {
                // A voxel is covered where this is above 0. The squares along y grow by steps that grow evenly.
                auto left = hn::Sub(hn::Sub(spare, hn::Set(lanes, T(weight_z * z * z))), first_y);
                auto growth = first_growth;
                T* row = slice;
                for (int y = first.y; y <= last.y; ++y) {
                    const auto covered = hn::IfThenElseZero(hn::Gt(left, hn::Zero(lanes)), square);
                    hn::StoreU(hn::Max(hn::LoadU(lanes, row), covered), lanes, row);
                    left = hn::Sub(left, growth);
                    growth = hn::Add(growth, twice_y);
                    row += row_stride;
                }
                slice += slice_stride;
            }
            column += lane_count();
        }
    }

    /// Returns the least box round the voxels of a region that are above 0 and below a square.
    Box below(const Box& region, std::int64_t square) const {
        const Lanes lanes;
        const auto top = hn::Set(lanes, T(square));
        Box found{region.max + Index3::all(1), region.min - Index3::all(1)};
        for (int x = region.min.x; x <= region.max.x; x += lane_count()) {
            const auto is_within = hn::FirstN(lanes, std::size_t(std::min(region.max.x - x + 1, lane_count())));
            const auto own_top = hn::IfThenElseZero(is_within, top);
            auto in_column = hn::FirstN(lanes, 0);
            for (int z = region.min.z; z <= region.max.z; ++z) {
                const T* row = at({x, region.min.y, z});
                for (int y = region.min.y; y <= region.max.y; ++y) {
                    const auto samples = hn::LoadU(lanes, row + (y - region.min.y) * row_stride_);
                    const auto is_low = hn::And(hn::Gt(samples, hn::Zero(lanes)), hn::Lt(samples, own_top));
                    if (hn::AllFalse(lanes, is_low)) continue;
                    in_column = hn::Or(in_column, is_low);
                    found = {lowest(found.min, {found.min.x, y, z}), highest(found.max, {found.max.x, y, z})};
                }
            }
            Word bits = 0;
            hn::StoreMaskBits(lanes, in_column, reinterpret_cast<std::uint8_t*>(&bits));
            if (bits == 0) continue;
            found.min.x = std::min(found.min.x, x + std::countr_zero(bits));
            found.max.x = x + word_bits - 1 - std::countl_zero(bits);
        }
        return found;
    }

    /// Paints the first balls that reach a region, and returns the number of the next one. The region shrinks to where
    /// that can still raise a voxel.
    std::size_t paint_some(Box& region, const List& balls, std::size_t next, std::size_t count) {
        for (; next < balls.size(); ++next) {
            const Box common = balls[next]->needed & region;
            if (common.empty() || !touches(*balls[next], common)) continue;
            if (count-- == 0) break;
            paint(*balls[next], common);
        }
        region = next < balls.size() ? below(region, balls[next]->square) : Box{};
        return next;
    }

    void paint_large(Box region, const List& balls) {
        std::size_t next = paint_some(region, balls, 0, 1);
        while (!region.empty() && cost_of(region) <= most_for_undivided_region)
            next = paint_some(region, balls, next, balls_between_looks);
        if (region.empty()) return;
        check_cancelled();
        const Index3 size = region.size();
        const int axis = size.x > lane_count() && size.x >= std::max(size.y, size.z) ? 0 : size.y > size.z ? 1 : 2;
        const int whole_vectors = (size.x / lane_count() + 1) / 2 * lane_count();
        const auto halves = axis == 0 ? region.cut(0, region.min.x + whole_vectors) : region.halves(axis);
        const auto rest = std::span(balls).subspan(next);
        const std::array<List, 2> lists = axis == 0   ? reaching<0>(halves, rest)
                                          : axis == 1 ? reaching<1>(halves, rest)
                                                      : reaching<2>(halves, rest);
        paint_large(halves[0], lists[0]);
        paint_large(halves[1], lists[1]);
    }

    /// Returns what one axis adds to the squared distance from a ball's centre to the part of a region that it is
    /// needed in. If it is needed in none, that is the ball's square or more.
    template <int Axis>
    HWY_INLINE std::int64_t gap_along(const Ball& ball, const Box& region) const {
        const int low = ball.needed.min[Axis], high = ball.needed.max[Axis];
        const int nearest = std::min(std::max(ball.centre[Axis], region.min[Axis]), region.max[Axis]);
        const std::int64_t steps = std::min(std::max(nearest, low), high) - ball.centre[Axis];
        const std::int64_t misses = std::max(low - region.max[Axis], region.min[Axis] - high) > 0 ? 1 : 0;
        return metric_.weights[Axis] * steps * steps + misses * Metric::greatest_square;
    }

    /// Returns the balls that reach each half of a region. Whether one does is hard to predict, so this has no branch.
    template <int Axis>
    std::array<List, 2> reaching(const std::array<Box, 2> halves, std::span<const Ball* const> balls) const {
        std::array lists{List(balls.size()), List(balls.size())};
        std::size_t in_first = 0, in_second = 0;
        for (const Ball* ball : balls) {
            const std::int64_t spare = ball->square - gap_along<(Axis + 1) % 3>(*ball, halves[0]) -
                                       gap_along<(Axis + 2) % 3>(*ball, halves[0]);
            lists[0][in_first] = ball;
            lists[1][in_second] = ball;
            in_first += gap_along<Axis>(*ball, halves[0]) < spare ? 1 : 0;
            in_second += gap_along<Axis>(*ball, halves[1]) < spare ? 1 : 0;
        }
        lists[0].resize(in_first);
        lists[1].resize(in_second);
        return lists;
    }

    Box box_;
    Metric metric_;
    /// Its rows are longer than the box's by a vector.
    Block block_;
    T* samples_ = nullptr;
    std::ptrdiff_t row_stride_ = 0, slice_stride_ = 0;
    std::vector<Ball> large_;
};

template <class T>
Block paint_as(const Block& squares, const Metric& metric, const BallLists& lists) {
    Canvas<T> canvas(squares, metric);
    lists([&](std::span<const Ball> balls) HWY_ATTR { canvas.add(balls); });
    return canvas.finish();
}

Block paint_balls(const Block& squares, std::int64_t greatest, const Metric& metric, const BallLists& lists) {
    if (3 * greatest <= std::numeric_limits<std::int16_t>::max()) return paint_as<std::int16_t>(squares, metric, lists);
    if (3 * greatest <= std::numeric_limits<std::int32_t>::max()) return paint_as<std::int32_t>(squares, metric, lists);
    return paint_as<std::int64_t>(squares, metric, lists);
}

} // namespace
} // namespace voxflow::plugins::distances::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace voxflow::plugins::distances {

HWY_EXPORT(paint_balls);

Block painted(const Block& squares, std::int64_t greatest, const Metric& metric, const BallLists& lists) {
    return HWY_DYNAMIC_DISPATCH(paint_balls)(squares, greatest, metric, lists);
}

} // namespace voxflow::plugins::distances
#endif

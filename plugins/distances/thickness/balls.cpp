#include "distances/thickness/balls.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "distances/thickness/balls.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace voxflow::plugins::distances::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// Finds the needed balls in a block of squared radii, which are whole numbers that `Real` holds with bits to spare.
template <class Real>
class BallFinder {
public:
    BallFinder(const Block& squares, const Metric& metric, const Box& bounds)
        : squares_(squares), metric_(metric),
          bounds_(bounds), strides_{1, squares.box().size().x,
                                    std::ptrdiff_t{squares.box().size().x} * squares.box().size().y} {
        for (int axis = 0; axis < 3; ++axis) {
            weights_[axis] = Real(metric.weights[axis]);
            half_inverses_[axis] = Real(0.5) / weights_[axis];
        }
    }

    /// The block must have the voxels round the row.
    void search_row(Index3 first, int length, std::vector<Ball>& balls) const {
        const hn::CappedTag<Real, 8> lanes;
        const int count = int(hn::Lanes(lanes));
        const Real* row = &squares_.row<Real>(first.y, first.z)[std::size_t(first.x - squares_.box().min.x)];
        int x = 0;
        for (; x + count <= length; x += count) {
            const auto own = hn::LoadU(lanes, row + x);
            if (hn::AllTrue(lanes, hn::Eq(own, hn::Zero(lanes)))) continue;
            auto least = own, nearest = hn::Zero(lanes);
#pragma GCC unroll 3
            for (int axis = 0; axis < 3; ++axis) {
                const auto before = hn::LoadU(lanes, row + x - strides_[axis]);
                const auto after = hn::LoadU(lanes, row + x + strides_[axis]);
                const auto rise =
                    hn::Add(hn::Sub(hn::Max(before, after), own), hn::Set(lanes, weights_[axis] + Real(0.5)));
                const auto steps =
                    hn::Max(hn::Floor(hn::Mul(rise, hn::Set(lanes, half_inverses_[axis]))), hn::Zero(lanes));
                nearest = hn::Add(nearest, hn::Mul(hn::Mul(steps, steps), hn::Set(lanes, weights_[axis])));
                least = hn::Min(least, hn::Min(before, after));
            }
            Word candidates = 0;
            hn::StoreMaskBits(lanes, hn::And(hn::Lt(nearest, own), hn::Lt(least, own)),
                              reinterpret_cast<std::uint8_t*>(&candidates));
            for (; candidates != 0; candidates &= candidates - 1) {
                const int place = x + std::countr_zero(candidates);
                add_if_needed(row + place, {first.x + place, first.y, first.z}, balls);
            }
        }
        for (; x < length; ++x)
            if (row[x] > 0) add_if_needed(row + x, {first.x + x, first.y, first.z}, balls);
    }

private:
    /// So many voxels are painted sooner than the neighbours across edges are asked.
    static constexpr int few_voxels = 256;

    static HWY_INLINE int floor_of(Real steps) {
        return int(std::floor(std::clamp(steps, -Real(Lattice::max_size), Real(Lattice::max_size))));
    }

    /// A neighbour whose squared radius is greater by `rise` covers all of a ball but what lies at least so many steps
    /// away on the other side. The half keeps the quotient clear of whole numbers, so that rounding does not change its
    /// floor.
    HWY_INLINE int steps_left_by(Real rise, int axis) const {
        return floor_of((rise + (weights_[axis] + Real(0.5))) * half_inverses_[axis]);
    }

    /// Shrinks a box of steps from a ball's centre to those voxels that the ball covers. Returns whether there is one.
    HWY_INLINE bool shrink_to_ball(Box& box, Real square) const {
        Vector3<Real> nearest;
        Real spare = square - 1;
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; ++axis) {
            const auto steps = Real(std::max({box.min[axis], -box.max[axis], 0}));
            nearest[axis] = weights_[axis] * steps * steps;
            spare -= nearest[axis];
        }
        if (spare < 0) return false;
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; ++axis) {
            const int radius = int(std::sqrt((spare + nearest[axis] + Real(0.5)) * 2 * half_inverses_[axis]));
            box.min[axis] = std::max(box.min[axis], -radius);
            box.max[axis] = std::min(box.max[axis], radius);
        }
        return !box.empty();
    }

    /// Shrinks a box of steps by what the larger neighbour across an edge covers.
    HWY_INLINE void shrink_by_edge(Box& box, const Real* own, int a, int sign_a, int b, int sign_b) const {
        const Real rise = own[sign_a * strides_[a] + sign_b * strides_[b]] - *own;
        if (rise <= 0) return;
        // It leaves the steps v with 2 v·e < e² − rise, where e is the step to the neighbour.
        const Real most = weights_[a] + weights_[b] - rise - Real(0.5);
        const Real least_a = 2 * weights_[a] * Real(sign_a > 0 ? box.min[a] : -box.max[a]);
        const Real least_b = 2 * weights_[b] * Real(sign_b > 0 ? box.min[b] : -box.max[b]);
        const int most_a = floor_of((most - least_b) * half_inverses_[a]);
        const int most_b = floor_of((most - least_a) * half_inverses_[b]);
        if (sign_a > 0) box.max[a] = std::min(box.max[a], most_a);
        else box.min[a] = std::max(box.min[a], -most_a);
        if (sign_b > 0) box.max[b] = std::min(box.max[b], most_b);
        else box.min[b] = std::max(box.min[b], -most_b);
    }

    HWY_INLINE void add_if_needed(const Real* own, Index3 centre, std::vector<Ball>& balls) const {
        Box box{bounds_.min - centre, bounds_.max - centre};
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; ++axis) {
            const Real rise_before = own[-strides_[axis]] - *own, rise_after = own[strides_[axis]] - *own;
            box.min[axis] = rise_before >= 0 ? steps_left_by(rise_before, axis) : box.min[axis];
            box.max[axis] = rise_after >= 0 ? -steps_left_by(rise_after, axis) : box.max[axis];
        }
        if (!shrink_to_ball(box, *own)) return;
        if (box.count() > few_voxels) {
#pragma GCC unroll 12
            for (int edge = 0; edge < 12; ++edge)
                shrink_by_edge(box, own, edge / 4, edge % 2 * 2 - 1, (edge / 4 + 1) % 3, edge / 2 % 2 * 2 - 1);
            if (box.empty() || !shrink_to_ball(box, *own)) return;
        }
        if (box != Box::of_size(Index3::all(1)))
            balls.push_back({std::int64_t(*own), centre, {box.min + centre, box.max + centre}});
    }

    const Block& squares_;
    Metric metric_;
    Box bounds_;
    Vector3<std::ptrdiff_t> strides_;
    Vector3<Real> weights_, half_inverses_;
};

template <class Real>
std::vector<Ball> find_as(const Block& squares, const Metric& metric, const Box& box, const Box& bounds) {
    std::vector<Ball> balls;
    const BallFinder<Real> finder(squares, metric, bounds);
    for (int z = box.min.z; z <= box.max.z; ++z)
        for (int y = box.min.y; y <= box.max.y; ++y) finder.search_row({box.min.x, y, z}, box.size().x, balls);
    return balls;
}

std::vector<Ball> find_balls(const Block& squares, const Metric& metric, const Box& box, const Box& bounds) {
    return squares.type() == SampleType::float32 ? find_as<float>(squares, metric, box, bounds)
                                                 : find_as<double>(squares, metric, box, bounds);
}

} // namespace
} // namespace voxflow::plugins::distances::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace voxflow::plugins::distances {

HWY_EXPORT(find_balls);

std::vector<Ball> needed_balls(const Volume& squares, std::int64_t greatest, const Metric& metric, const Box& box) {
    constexpr std::int64_t greatest_for_floats = 1 << 18;
    const bool fits_floats =
        std::max({greatest, metric.weights.x, metric.weights.y, metric.weights.z}) <= greatest_for_floats;
    if (squares.uniform(box) == 0.0) return {};
    const Block block = squares.read(box.grown(1));
    if (block.uniform()) return {};
    return HWY_DYNAMIC_DISPATCH(find_balls)(block.converted(fits_floats ? SampleType::float32 : SampleType::float64),
                                            metric, box, squares.bounds());
}

} // namespace voxflow::plugins::distances
#endif

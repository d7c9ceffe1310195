#include "volume/filters/bit_string.hpp"

#include <voxflow/core/work.hpp>

#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "volume/filters/bit_string.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

// These loops are compiled for each SIMD target, so that the compiler can use that target's widest vectors.
HWY_BEFORE_NAMESPACE();
namespace voxflow::plugins::volume::HWY_NAMESPACE {
namespace {

void spread_words(const Word* here, std::size_t count, Vector3<std::size_t> strides, Word* HWY_RESTRICT target) {
    const Word *left = here - 1, *right = here + 1, *front = here - strides.y, *back = here + strides.y;
    const Word *below = here - strides.z, *above = here + strides.z;
    if (strides.x == 0) {
        for (std::size_t at = 0; at < count; ++at) target[at] = here[at] | front[at] | back[at] | below[at] | above[at];
        return;
    }
    const int shift = int(strides.x), carry = word_bits - shift;
    for (std::size_t at = 0; at < count; ++at)
        target[at] = here[at] | front[at] | back[at] | below[at] | above[at] | here[at] << shift | left[at] >> carry |
                     here[at] >> shift | right[at] << carry;
}

} // namespace
} // namespace voxflow::plugins::volume::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace voxflow::plugins::volume {

HWY_EXPORT(spread_words);

namespace {

/// Returns how many steps one leap can stand for, once `taken` steps of the same shape are done.
///
/// After n steps, each voxel has grown into a convex solid that is symmetric about it. Copies of that solid, moved by m
/// towards each neighbour, fill the solid of n + m steps without a gap as long as m is at most n / 2.
int longest_leap(int taken) { return std::max(1, taken / 2); }

/// Returns the longest leap among so many steps.
std::size_t longest_leap_within(int steps) { return std::size_t(steps == 0 ? 0 : std::max(1, steps / 3)); }

} // namespace

BitString::BitString(const Block& mask, Index3 most_steps)
    : box_(mask.box()), row_(std::size_t(mask.words())), slice_(row_ * std::size_t(box_.size().y)),
      count_(slice_ * std::size_t(box_.size().z)),
      padding_(1 + std::max(row_ * longest_leap_within(most_steps.y), slice_ * longest_leap_within(most_steps.z))),
      bits_(count_ + 2 * padding_), spare_(bits_.size()) {
    std::memcpy(start(bits_), mask.bytes().data(), mask.bytes().size());
}

void BitString::invert() {
    for (Word& word : bits_) word = ~word;
}

void BitString::dilate(Index3 steps, int connectivity) {
    // Each turn takes the steps that the same axes take part in.
    while (steps != Index3{}) {
        const Index3 axes = lowest(steps, Index3::all(1));
        int count = std::max({steps.x, steps.y, steps.z});
        for (int axis = 0; axis < 3; ++axis)
            if (steps[axis] > 0) count = std::min(count, steps[axis]);
        for (int taken = 0; taken < count;) {
            check_cancelled();
            const int distance = std::min(longest_leap(taken), count - taken);
            leap(axes * distance, connectivity);
            taken += distance;
        }
        steps = steps - axes * count;
    }
}

Block BitString::to_block(const Box& box) {
    Block mask(box, SampleType::bit);
    for_each_row(box, [&](int y, int z) {
        const Word* row = start(bits_) + std::size_t(z - box_.min.z) * slice_ + std::size_t(y - box_.min.y) * row_;
        copy_bits(row, box.min.x - box_.min.x, mask.writable_bits(y, z), 0, box.size().x);
    });
    return mask;
}

void BitString::leap(Index3 distance, int connectivity) {
    const Strides all{std::size_t(distance.x), std::size_t(distance.y) * row_, std::size_t(distance.z) * slice_};
    if (connectivity == 6) {
        spread(bits_, all, spare_);
    } else if (connectivity == 26) {
        spread(bits_, {all.x, 0, 0}, spare_);
        spread(spare_, {0, all.y, 0}, bits_);
        spread(bits_, {0, 0, all.z}, spare_);
    } else {
        // The 18 neighbours are a square in this slice, and a cross in each of the two slices beside it.
        third_.resize(bits_.size());
        spread(bits_, {all.x, all.y, 0}, third_);
        spread(bits_, {all.x, 0, 0}, spare_);
        spread(spare_, {0, all.y, 0}, bits_);
        spread(third_, {0, 0, all.z}, spare_);
        std::ranges::transform(spare_, bits_, spare_.begin(), std::bit_or());
    }
    bits_.swap(spare_);
}

void BitString::spread(Words& from, Strides strides, Words& to) const {
    HWY_DYNAMIC_DISPATCH(spread_words)(start(from), count_, strides, start(to));
}

} // namespace voxflow::plugins::volume
#endif

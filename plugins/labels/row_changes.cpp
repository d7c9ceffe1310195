#include "labels/row_changes.hpp"

#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "labels/row_changes.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace voxflow::plugins::labels::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

void mark_row(const std::uint32_t* row, int count, Word* changes) {
    const hn::CappedTag<std::uint32_t, 8> lanes;
    const int step = int(hn::Lanes(lanes));
    const auto changes_at = [&](int first) HWY_ATTR {
        std::array<std::uint8_t, 8> bits{};
        hn::StoreMaskBits(lanes, hn::Ne(hn::LoadU(lanes, row + first), hn::LoadU(lanes, row + first + 1)), bits.data());
        return Word{bits[0]};
    };
    int next = 0;
    for (; next + word_bits <= count; next += word_bits) {
        Word word = 0;
        for (int bit = 0; bit < word_bits; bit += step) word |= changes_at(next + bit) << bit;
        changes[next / word_bits] = word;
    }
    for (; next + step <= count; next += step) changes[next / word_bits] |= changes_at(next) << next % word_bits;
    for (; next < count; ++next) changes[next / word_bits] |= Word(row[next] != row[next + 1]) << next % word_bits;
}

} // namespace
} // namespace voxflow::plugins::labels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace voxflow::plugins::labels {

HWY_EXPORT(mark_row);

void mark_changes(const std::uint32_t* row, int count, Word* changes) {
    HWY_DYNAMIC_DISPATCH(mark_row)(row, count, changes);
}

} // namespace voxflow::plugins::labels
#endif

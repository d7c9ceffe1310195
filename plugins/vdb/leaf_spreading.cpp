#include "vdb/leaf_spreading.hpp"

#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "vdb/leaf_spreading.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace voxflow::plugins::vdb::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// For each byte, this counts the bits that are on below each of its bits.
constexpr auto earlier_bits = [] {
    std::array<std::array<std::int32_t, 8>, 256> counts{};
    for (unsigned byte = 0; byte < counts.size(); ++byte)
        for (unsigned bit = 0; bit < 8; ++bit) counts[byte][bit] = std::popcount(byte & ((1U << bit) - 1));
    return counts;
}();

void spread_leaf(const void* packed, const LeafLayout& layout, void* values) {
    const hn::CappedTag<std::uint32_t, 8> tag;
    const std::size_t lanes = hn::Lanes(tag);
    const Word group = (Word{1} << lanes) - 1;
    static constexpr std::array<std::uint32_t, 8> powers{1, 2, 4, 8, 16, 32, 64, 128};
    const auto bit_of_lane = hn::LoadU(tag, powers.data());
    const auto usual = hn::Set(tag, layout.usual), other = hn::Set(tag, layout.other);
    const auto* from = static_cast<const std::uint32_t*>(packed);
    auto* to = static_cast<std::uint32_t*>(values);
    for (std::size_t word = 0; word < layout.active.size(); ++word) {
        Word active = layout.active[word], chosen = layout.chosen[word];
        for (std::size_t first = 0; first < word_bits;
             first += lanes, active >>= lanes, chosen >>= lanes, to += lanes) {
            const auto is_active = hn::TestBit(hn::Set(tag, std::uint32_t(active)), bit_of_lane);
            const auto is_chosen = hn::TestBit(hn::Set(tag, std::uint32_t(chosen)), bit_of_lane);
            const auto places = hn::SetTableIndices(tag, earlier_bits[active & group].data());
            const auto stored = hn::TableLookupLanes(hn::LoadU(tag, from), places);
            hn::StoreU(hn::IfThenElse(is_active, stored, hn::IfThenElse(is_chosen, other, usual)), tag, to);
            from += std::popcount(active & group);
        }
    }
}

} // namespace
} // namespace voxflow::plugins::vdb::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace voxflow::plugins::vdb {

HWY_EXPORT(spread_leaf);

void spread_leaf(const void* packed, const LeafLayout& layout, void* values) {
    HWY_DYNAMIC_DISPATCH(spread_leaf)(packed, layout, values);
}

} // namespace voxflow::plugins::vdb
#endif

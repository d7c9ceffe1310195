#include "measure/statistics/float_survey.hpp"

#include "measure/statistics/key_counts.hpp"

// Arithmetic is what limits this kernel, so it is built for AVX-512 too.
#undef HWY_DISABLED_TARGETS
#define HWY_DISABLED_TARGETS (HWY_AVX3_DL | HWY_SSSE3)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "measure/statistics/float_survey.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace voxflow::plugins::measure::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// Each path keeps this many partial sums, however wide its vectors are, so that all round alike.
constexpr std::size_t partial_sums = 8;

Survey survey_groups(std::span<const float> samples, KeyRule rule, std::uint32_t* keys, std::uint32_t* counters) {
    const hn::ScalableTag<float> floats;
    const hn::RebindToSigned<decltype(floats)> integers;
    const hn::CappedTag<double, partial_sums> doubles;
    const hn::Rebind<float, decltype(doubles)> few_floats;
    constexpr std::size_t double_lanes = hn::MaxLanes(doubles), vectors = partial_sums / double_lanes;

    const auto width = hn::Set(floats, rule.width), scale = hn::Set(floats, 1 / rule.width);
    const auto last_key = hn::Set(integers, std::int32_t(rule.count - 1));
    // Adding this moves the values near the first one to where floats are whole numbers, and end in their keys' bits.
    const float period = float(rule.count);
    const auto rounder = hn::Set(floats, 0x1.8p23F - std::floor(samples[0] / rule.width / period) * period);
    const auto origin = hn::Set(doubles, samples[0]);
    auto least = hn::Set(floats, samples[0]), most = least;
    std::array<hn::Vec<decltype(doubles)>, vectors> sums, squares;
    sums.fill(hn::Zero(doubles));
    squares.fill(hn::Zero(doubles));

    for (std::size_t group = 0; group < samples.size(); group += KeyCounts::group_size) {
        // The processor does not fetch ahead across pages by itself.
        for (const std::size_t line : {0, 16}) __builtin_prefetch(&samples[group] + 1024 + line, 0, 2);
        if (counters != nullptr) KeyCounts::count_group(keys + group, counters);
#pragma GCC unroll 4
        for (std::size_t step = 0; step < KeyCounts::group_size; step += hn::Lanes(floats)) {
            const auto values = hn::LoadU(floats, &samples[group + step]);
            least = hn::Min(least, values);
            most = hn::Max(most, values);
            const auto rounded = values * scale + rounder;
            // A lane of a mask that holds is -1.
            const auto rounded_up = hn::RebindMask(integers, (rounded - rounder) * width > values);
            hn::StoreU(hn::And(hn::BitCast(integers, rounded) + hn::VecFromMask(integers, rounded_up), last_key),
                       integers, reinterpret_cast<std::int32_t*>(keys + group + step));
        }
        for (std::size_t step = 0; step < KeyCounts::group_size; step += partial_sums)
            for (std::size_t v = 0; v < vectors; ++v) {
                const auto values = hn::LoadU(few_floats, &samples[group + step + v * double_lanes]);
                const auto differences = hn::PromoteTo(doubles, values) - origin;
                sums[v] += differences;
                squares[v] += differences * differences;
            }
    }

    std::array<double, partial_sums> lane_sums, lane_squares;
    for (std::size_t v = 0; v < vectors; ++v) {
        hn::StoreU(sums[v], doubles, &lane_sums[v * double_lanes]);
        hn::StoreU(squares[v], doubles, &lane_squares[v * double_lanes]);
    }
    Survey result{{hn::GetLane(hn::MinOfLanes(floats, least)), hn::GetLane(hn::MaxOfLanes(floats, most))}};
    for (std::size_t lane = 0; lane < partial_sums; ++lane) {
        result.sum += lane_sums[lane];
        result.squares += lane_squares[lane];
    }
    return result;
}

} // namespace
} // namespace voxflow::plugins::measure::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace voxflow::plugins::measure {

HWY_EXPORT(survey_groups);

Survey survey(std::span<const float> samples, KeyRule rule, std::uint32_t* keys, std::uint32_t* counters) {
    return HWY_DYNAMIC_DISPATCH(survey_groups)(samples, rule, keys, counters);
}

} // namespace voxflow::plugins::measure
#endif

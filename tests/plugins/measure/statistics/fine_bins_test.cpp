#include "measure/statistics/fine_bins.hpp"
#include "support/support.hpp"

#include <map>

namespace voxflow::test {
namespace {

using plugins::measure::FineBins;
using plugins::measure::Moments;
using Counts = std::map<double, std::int64_t>;

Counts counts_in(const FineBins& bins) {
    Counts counts;
    for (const auto& tally : bins.tallies()) counts[tally.least] = tally.voxels;
    return counts;
}

/// Returns samples whose range grows as they go on, with runs, gaps and one that is barely below zero.
std::vector<float> growing_samples(Random& random, double middle, double spread) {
    std::vector<float> samples(std::size_t(between(random, 5000, 9000)));
    for (std::size_t index = 0; index < samples.size(); ++index)
        samples[index] = float(middle + spread * (random.uniform() - 0.3) * double(index) / 9000);
    std::fill_n(&samples[2000], 100, samples[1]);
    samples[3072] = std::numeric_limits<float>::quiet_NaN();
    samples[3100] = -HUGE_VALF;
    if (middle == 0) samples[5] = -std::numeric_limits<float>::denorm_min();
    return samples;
}

TEST_CASE("fine bins are the same in any order and on each SIMD path, and agree with rounding down") {
    Random random(1);
    for (const auto& scale : {std::pair(0.0, 1.0), {0, 3e38}, {0, 1e-36}, {-1e6, 3}, {16777000, 9e3}, {5, 0}}) {
        const double middle = scale.first, spread = scale.second;
        INFO(middle, " ", spread);
        const std::vector<float> samples = growing_samples(random, middle, spread);
        FineBins backwards(SampleType::float32);
        const std::vector<double> reversed(samples.rbegin(), samples.rend());
        const Moments expected = backwards.add(reversed);
        Counts slow;
        for (const long double sample : samples)
            if (std::isfinite(sample))
                ++slow[std::max(backwards.range().min,
                                double(std::floor(sample / backwards.width()) * backwards.width()))];
        CHECK(counts_in(backwards) == slow);
        if (middle == 0 && spread >= 1)
            CHECK(backwards.width() * 16383 <= backwards.range().max - backwards.range().min);

        std::optional<Moments> first;
        on_each_simd_path([&] {
            FineBins bins(SampleType::float32), rest(SampleType::float32);
            Moments moments = bins.add(std::span(samples).first(1500));
            moments.add(rest.add(std::span(samples).subspan(1500)));
            bins.add(rest);
            CHECK(counts_in(bins) == slow);
            CHECK(moments.count == expected.count);
            CHECK(std::abs(moments.mean - expected.mean) <= 1e-12 * spread);
            CHECK(std::abs(moments.deviation() - expected.deviation()) <= 1e-12 * spread);
            first = first.value_or(moments);
            CHECK((moments.mean == first->mean && moments.squares == first->squares));
        });
    }
}

} // namespace
} // namespace voxflow::test

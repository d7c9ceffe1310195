#include "measure/statistics/distribution.hpp"

#include "measure/statistics/counted_samples.hpp"

#include <voxflow/volume/brick_totals.hpp>

namespace voxflow::plugins::measure {
namespace {

template <class Total>
void add_total(Total& total, const Total& other) {
    total.add(other);
}

/// Takes the count of each value, from `lowest_value` on.
Distribution exact_distribution(const std::vector<std::int64_t>& counts, int lowest_value) {
    Distribution result;
    std::int64_t voxels = 0;
    long double sum = 0, squares = 0;
    for (std::size_t index = 0; index < counts.size(); ++index) {
        if (counts[index] == 0) continue;
        const double value = double(index) + lowest_value;
        result.tallies.push_back({value, counts[index]});
        result.range.add({value, value});
        const long double difference = value - result.range.min;
        voxels += counts[index];
        sum += difference * counts[index];
        squares += difference * difference * counts[index];
    }
    if (voxels > 0) result.moments = Moments::about(result.range.min, voxels, sum, squares);
    return result;
}

/// Bytes are counted two at a time, which halves the steps.
struct ByteCounts {
    KeyCounts pairs{65536}, singles{256};

    void add(const ByteCounts& other) {
        pairs.add(other.pairs);
        singles.add(other.singles);
    }
    auto fields() { return std::tie(pairs, singles); }
};

template <class T>
Distribution distribution_of_bytes(const std::vector<Volume>& inputs) {
    const auto count_brick = [](ByteCounts& counts, std::span<const Block> blocks) {
        const auto many = [&](std::span<const T> samples) {
            std::array<std::uint16_t, 1024> pairs;
            for (; samples.size() >= 2; samples = samples.subspan(std::min(sizeof pairs, samples.size() / 2 * 2))) {
                const std::size_t count = std::min(pairs.size(), samples.size() / 2);
                std::memcpy(pairs.data(), samples.data(), 2 * count);
                counts.pairs.add_each(pairs.data(), count);
            }
            if (!samples.empty()) counts.singles.add(std::uint8_t(samples[0]), 1);
        };
        for_each_counted<T>(blocks, many, [&](double value, std::int64_t voxels) {
            counts.singles.add(std::uint8_t(T(value)), voxels);
        });
    };
    const ByteCounts found = total_of_bricks(inputs, ByteCounts(), count_brick, add_total<ByteCounts>);
    constexpr int lowest_value = std::is_signed_v<T> ? -128 : 0;
    std::vector<std::int64_t> counts(256);
    const auto count_of = [&](std::size_t key) -> std::int64_t& {
        return counts[std::uint8_t(int(key) - lowest_value)];
    };
    for (std::size_t key = 0; key < found.singles.size(); ++key) count_of(key) += found.singles[key];
    for (std::size_t key = 0; key < found.pairs.size(); ++key) {
        count_of(key % 256) += found.pairs[key];
        count_of(key / 256) += found.pairs[key];
    }
    return exact_distribution(counts, lowest_value);
}

template <class T>
Distribution distribution_of_shorts(const std::vector<Volume>& inputs) {
    const auto count_brick = [](KeyCounts& counts, std::span<const Block> blocks) {
        for_each_counted<T>(
            blocks,
            [&](std::span<const T> samples) {
                counts.add_each(reinterpret_cast<const std::uint16_t*>(samples.data()), samples.size());
            },
            [&](double value, std::int64_t voxels) { counts.add(std::uint16_t(T(value)), voxels); });
    };
    const KeyCounts found = total_of_bricks(inputs, KeyCounts(65536), count_brick, add_total<KeyCounts>);
    constexpr int lowest_value = std::numeric_limits<T>::min();
    std::vector<std::int64_t> counts(found.size());
    for (std::size_t key = 0; key < found.size(); ++key) counts[std::uint16_t(int(key) - lowest_value)] = found[key];
    return exact_distribution(counts, lowest_value);
}

struct BrickMoments {
    Index3 first_voxel;
    Moments moments;
};

/// Moments round by the order in which they are added, so those of each brick are kept apart until all are known.
struct BinsAndMoments {
    FineBins bins;
    std::vector<BrickMoments> bricks;

    void add(const BinsAndMoments& other) {
        bins.add(other.bins);
        bricks.insert(bricks.end(), other.bricks.begin(), other.bricks.end());
    }
    auto fields() { return std::tie(bins, bricks); }
};

template <class Real>
void add_to_bins(BinsAndMoments& total, std::span<const Block> blocks) {
    Moments moments;
    for_each_counted<Real>(
        blocks, [&](std::span<const Real> samples) { moments.add(total.bins.add(samples)); },
        [&](double value, std::int64_t voxels) {
            if (!std::isfinite(value)) return;
            total.bins.add(Tally{value, voxels});
            moments.add({voxels, value});
        });
    if (moments.count > 0) total.bricks.push_back({blocks[0].box().min, moments});
}

Distribution distribution_in_bins(const std::vector<Volume>& inputs) {
    const SampleType type = inputs[0].type();
    BinsAndMoments found = total_of_bricks(inputs, BinsAndMoments{FineBins(type), {}},
                                           type == SampleType::float32 ? add_to_bins<float> : add_to_bins<double>,
                                           add_total<BinsAndMoments>);
    std::ranges::sort(found.bricks, {}, [](const BrickMoments& brick) {
        return std::tuple(brick.first_voxel.z, brick.first_voxel.y, brick.first_voxel.x);
    });
    Distribution result{found.bins.tallies(), found.bins.range(), {}, {}};
    for (const BrickMoments& brick : found.bricks) result.moments.add(brick.moments);
    if (!found.bins.is_exact()) result.bins = std::move(found.bins);
    return result;
}

} // namespace

Distribution distribution_of(const std::vector<Volume>& inputs) {
    switch (inputs[0].type()) {
    case SampleType::bit:
    case SampleType::uint8: return distribution_of_bytes<std::uint8_t>(inputs);
    case SampleType::int8: return distribution_of_bytes<std::int8_t>(inputs);
    case SampleType::uint16: return distribution_of_shorts<std::uint16_t>(inputs);
    case SampleType::int16: return distribution_of_shorts<std::int16_t>(inputs);
    default: return distribution_in_bins(inputs);
    }
}

} // namespace voxflow::plugins::measure

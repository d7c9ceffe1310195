#include "measure/histogram.hpp"
#include "support/pipelines.hpp"

#include <numeric>

namespace voxflow::test {
namespace {

/// Finds Otsu's threshold by trying each value as the least of the upper class.
double best_split(std::vector<double> values) {
    std::sort(values.begin(), values.end());
    const double total = std::accumulate(values.begin(), values.end(), 0.0);
    double best = -1, level = 0, sum = values[0];
    for (std::size_t low = 1; low < values.size(); ++low) {
        const auto high = double(values.size() - low);
        const double gap = (total - sum) / high - sum / double(low), variance = double(low) * high * gap * gap;
        if (values[low] > values[low - 1] && variance > best) {
            best = variance;
            level = values[low];
        }
        sum += values[low];
    }
    return level;
}

TEST_CASE("a histogram counts the voxels of its mask, and finds the best split") {
    Random random(2);
    for (const SampleType type : {SampleType::uint8, SampleType::int16, SampleType::int32, SampleType::float32}) {
        const Box box = Box::of_size({70, 9, 5}, {-3, 2, 0});
        const Block mask = random_mask(random, box, 0.6);
        const Block samples =
            block_of(box, type, [&](Index3) { return between(random, 0, 90) + 70 * between(random, 0, 1); });
        std::vector<double> values;
        for_each_voxel(box, [&](Index3 voxel) {
            if (mask.at(voxel) != 0) values.push_back(samples.at(voxel));
        });
        const auto found =
            plugins::measure::histogram(volume_of(samples, {16, 4, 4}), volume_of(mask, {16, 4, 4}, true), 7);
        CHECK(found.otsu.value() == best_split(values));
        for (std::size_t bin = 0; bin < 7; ++bin)
            CHECK(found.voxels[bin] == std::count_if(values.begin(), values.end(), [&](double value) {
                      return value >= found.edges[bin] && (value < found.edges[bin + 1] || bin == 6);
                  }));
    }
    const Volume flat = Volume::resident(Block::filled(Box::of_size({9, 9, 9}), SampleType::float32, 3), Kind::scalar);
    CHECK_FALSE(plugins::measure::histogram(flat, {}, 4).otsu);
}

TEST_CASE("what a histogram merges does not grow with the bricks, and threads do not change its result") {
    for (const std::string type : {"float32", "uint16"}) {
        const std::string text = graph("'n': {'op': 'noise', 'size': [32, 32, 4096], 'period': 5},"
                                       "'v': {'op': 'calculate', 'in': 'n', 'expression': '3e4 * (a + 1)', 'type': '" +
                                       type +
                                       "'}, 'h': {'op': 'histogram', 'in': 'v'},"
                                       "'p': {'op': 'print', 'values': {'otsu': {'$expr': 'h.otsu'}}}");
        const auto report = run(text, {}, 1);
        CHECK(report.ranks[0].bricks >= 64);
        CHECK(report.ranks[0].merged_bytes < 600 << 10);
        CHECK(number(run(text, {}, 5), "h.otsu") == number(report, "h.otsu"));
    }
}

} // namespace
} // namespace voxflow::test

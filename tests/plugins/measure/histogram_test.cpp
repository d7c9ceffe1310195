#include "measure/histogram.hpp"
#include "support/pipelines.hpp"

#include <atomic>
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

void check_statistics(const plugins::measure::Histogram& found, std::vector<double> values, double tolerance) {
    std::ranges::sort(values);
    const auto count = double(values.size());
    const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
    double squares = 0;
    for (const double value : values) squares += (value - mean) * (value - mean);
    CHECK(found.count == std::ssize(values));
    CHECK(found.mean == Approx(mean).epsilon(1e-11));
    CHECK(found.deviation == Approx(std::sqrt(squares / count)).epsilon(1e-11));
    for (const auto& [percentile, tenths] : {std::pair(found.p10, 1), {found.median, 5}, {found.p90, 9}}) {
        const double exact = values[std::size_t(std::ceil(count * tenths / 10)) - 1];
        CHECK((percentile <= exact && percentile >= exact - tolerance));
    }
}

TEST_CASE("a histogram counts the voxels of its mask, and finds the best split") {
    Random random(2);
    for (const SampleType type : {SampleType::bit, SampleType::uint8, SampleType::int8, SampleType::uint16,
                                  SampleType::int16, SampleType::int32, SampleType::float32, SampleType::float64}) {
        const Box box = Box::of_size({70, 9, 5}, {-3, 2, 0});
        const Block mask = random_mask(random, box, 0.6);
        const Block samples =
            block_of(box, type, [&](Index3) { return between(random, 0, 90) + 70 * between(random, 0, 1) - 20; });
        std::vector<double> values;
        for_each_voxel(box, [&](Index3 voxel) {
            if (mask.at(voxel) != 0) values.push_back(samples.at(voxel));
        });
        const auto found =
            plugins::measure::histogram(volume_of(samples, {16, 4, 4}), volume_of(mask, {16, 4, 4}, true), {7});
        CHECK(found.levels == std::vector{best_split(values)});
        check_statistics(found, values, 0);
        for (std::size_t bin = 0; bin < 7; ++bin)
            CHECK(found.voxels[bin] == std::count_if(values.begin(), values.end(), [&](double value) {
                      return value >= found.edges[bin] && (value < found.edges[bin + 1] || bin == 6);
                  }));
    }
    const Volume flat = Volume::resident(Block::filled(Box::of_size({9, 9, 9}), SampleType::float32, 3), Kind::scalar);
    CHECK(plugins::measure::histogram(flat, {}).levels.empty());
}

TEST_CASE("many floats take one pass, and a second only for the table or past an outlier") {
    Random random(3);
    const Box box = Box::of_size({100, 30, 20});
    Block samples =
        block_of(box, SampleType::float32, [&](Index3) { return random.uniform() + between(random, 0, 1) * 0.8; });
    const Block mask = random_mask(random, box, 0.8);
    std::atomic<int> passes = 0;
    const auto make = [&](const Box& part) {
        ++passes;
        return samples.reframed(part);
    };
    const Volume volume = Volume::recipe({box}, Kind::scalar, samples.type(), make);
    const auto check_passes = [&](const plugins::measure::HistogramOptions& options, int expected, double tolerance) {
        std::vector<double> values;
        for_each_voxel(box, [&](Index3 voxel) {
            if (mask.at(voxel) != 0) values.push_back(samples.at(voxel));
        });
        passes = 0;
        auto found = plugins::measure::histogram(volume, volume_of(mask, box.size()), options);
        CHECK(passes == expected);
        check_statistics(found, values, tolerance);
        CHECK(found.levels.at(0) == Approx(best_split(values)).epsilon(2e-3));
        return found;
    };
    const auto bare = check_passes({.bins = 0, .few_voxels = 0}, 1, 1.8 / 16383);
    const auto with_table = check_passes({.bins = 9, .few_voxels = 0}, 2, 1.8 / 16383);
    CHECK(with_table.levels == bare.levels);
    CHECK(std::get<Column::Numbers>(with_table.table().whole()[3].values).back() == 1);
    check_passes({}, 2, 0);
    samples.fill(Box::of_size({100, 2, 1}), 1e30);
    check_passes({.bins = 0, .few_voxels = 0}, 2, 1.8 / 16383);
}

TEST_CASE("padding of a far value, however much of it, leaves the threshold between two materials") {
    Random random(4);
    const Box box = Box::of_size({40, 10, 20});
    for (const int padded_slices : {1, 5, 19})
        for (const double padding : {-9999.0, 1e5}) {
            const Block samples = block_of(box, SampleType::float32, [&](Index3 voxel) {
                return voxel.z < padded_slices ? padding : (voxel.x < 12 ? 0.004 : 0.02) + 0.002 * random.uniform();
            });
            for (const std::int64_t few_voxels : {0, 1 << 24}) {
                const auto found = plugins::measure::histogram(volume_of(samples, {16, 4, 4}), {},
                                                               {.classes = 3, .few_voxels = few_voxels});
                REQUIRE(found.levels.size() == 2);
                CHECK(std::abs(found.levels[padding < 0 ? 1 : 0] - 0.02) < 1e-4);
            }
        }
}

TEST_CASE("a histogram counts tiles whole") {
    const Volume parts = boxes_in(Box::of_size(Index3::all(1 << 20)), {Box::of_size(Index3::all(1 << 19))});
    const auto found = plugins::measure::histogram(parts, {}, {.bins = 2, .classes = 3});
    CHECK(found.voxels == std::vector<std::int64_t>{std::int64_t{7} << 57, std::int64_t{1} << 57});
    CHECK(std::tuple(found.mean, found.median, found.p90, found.levels.size()) == std::tuple(0.125, 0, 1, 1U));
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
        CHECK(report.ranks[0].merged_bytes < 1 << 20);
        const auto threaded = run(text, {}, 5);
        for (const char* name : {"h.otsu", "h.mean", "h.deviation", "h.median"})
            CHECK(number(threaded, name) == number(report, name));
    }
}

} // namespace
} // namespace voxflow::test

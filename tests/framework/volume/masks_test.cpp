#include "framework/volume/samples.hpp"

#include <voxflow/volume/masks.hpp>

namespace voxflow::test {
namespace {

TEST_CASE("masks agree with comparing each sample") {
    on_each_simd_path([] {
        Random random(1);
        for (const SampleType type : all_types())
            for (int round = 0; round < 12; ++round) {
                const Block samples = awkward_samples(random, type);
                const std::array bounds{-infinity, -0x1p70, -128.0, -0.5,  0.0,    0.5,     1.0,
                                        127.5,     128.0,   255.0,  256.0, 0x1p70, infinity};
                const double low = bounds[random.bits() % 12], high = bounds[1 + random.bits() % 12];
                const auto expect = [&](const auto& test) {
                    return block_of(samples.box(), SampleType::bit,
                                    [&](Index3 voxel) { return test(samples.at(voxel)); });
                };
                INFO(name_of(type), " ", low, " ", high);
                CHECK(
                    same_samples(within(samples, low, high), expect([&](double v) { return v >= low && v <= high; })));
                CHECK(same_samples(below(samples, high), expect([&](double v) { return v < high; })));
                CHECK(same_samples(nonzero(samples), expect([](double v) { return v < 0 || v > 0; })));
                CHECK(
                    same_samples(inverted(nonzero(samples)), expect([](double v) { return v == 0 || std::isnan(v); })));
                ValueRange range;
                std::int64_t on = 0;
                for_each_voxel(samples.box(), [&](Index3 voxel) {
                    if (!std::isnan(samples.at(voxel))) range.add({samples.at(voxel), samples.at(voxel)});
                    on += std::abs(samples.at(voxel)) > 0 ? 1 : 0;
                });
                CHECK(value_range(samples).min == range.min);
                CHECK(value_range(samples).max == range.max);
                CHECK(count_on(nonzero(samples)) == on);
            }
    });
}

TEST_CASE("a bound means the float that prints like it") {
    const Block tenth = Block::filled(Box::of_size({3, 1, 1}), SampleType::float32, 0.1).dense();
    CHECK(count_on(within(tenth, 0.1, 0.1)) == 3);
    CHECK(count_on(below(tenth, 0.1)) == 0);
}

} // namespace
} // namespace voxflow::test

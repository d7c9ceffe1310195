#include "support/support.hpp"

#include <voxflow/volume/masks.hpp>

namespace voxflow::test {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

std::vector<SampleType> all_types() {
    std::vector<SampleType> types;
    for (int type = 0; type <= int(SampleType::float64); ++type) types.push_back(SampleType(type));
    return types;
}

Block awkward_samples(Random& random, SampleType type) {
    const std::array values{0.0,    -0.0,    1.0,  -1.0, 2.0,  0.5,         127.0,    128.0,    255.0,
                            -128.0, 40000.0, -3e9, 3e9,  1e18, double(NAN), infinity, -infinity};
    return block_of(random_box(random, {200, 3, 3}), type,
                    [&](Index3) { return values[random.bits() % values.size()]; });
}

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

TEST_CASE("reading past the bounds follows the edge rule") {
    Random random(2);
    for (const SampleType type : all_types())
        for (int round = 0; round < 20; ++round) {
            Block block =
                block_of(random_box(random, {150, 6, 6}), type, [&](Index3) { return between(random, 0, 2); });
            if (round % 5 == 0) block = Block::filled(block.box(), type, 1);
            const Box bounds = block.box(), box = random_box(random, {150, 12, 12});
            const Volume volume = Volume::resident(block, type == SampleType::bit ? Kind::mask : Kind::scalar);
            CHECK(same_samples(volume.read(box),
                               block_of(box, type, [&](Index3 at) { return bounds.contains(at) ? block.at(at) : 0; })));
            CHECK(same_samples(volume.read(box, EdgeRule::repeat), block_of(box, type, [&](Index3 at) {
                                   return block.at(lowest(highest(at, bounds.min), bounds.max));
                               })));
        }
}

TEST_CASE("bits are copied between any two offsets, and their neighbours stay") {
    Random random(7);
    for (int round = 0; round < 3000; ++round) {
        const auto place = [&] { return int(random.bits() % 2 == 0 ? random.bits() % 200 : random.bits() % 4 * 64); };
        const int from = place(), to = place(), count = place();
        std::vector<Word> source(std::size_t(from + count + 63) / 64), target(std::size_t(to + count + 63) / 64);
        for (auto* row : {&source, &target}) std::ranges::generate(*row, [&] { return random.bits(); });
        std::vector<Word> expected = target;
        for (int bit = 0; bit < count; ++bit)
            fill_bits(expected.data(), to + bit, to + bit + 1, bit_at(source.data(), from + bit));
        copy_bits(source.data(), from, target.data(), to, count);
        REQUIRE(target == expected);
    }
}

TEST_CASE("conversion clamps") {
    Random random(3);
    for (const SampleType from : all_types())
        for (const SampleType to : all_types()) {
            const Block samples = awkward_samples(random, from);
            if (from == to || from == SampleType::int64 || from == SampleType::uint64) continue;
            CHECK(same_samples(samples.converted(to),
                               block_of(samples.box(), to, [&](Index3 voxel) { return samples.at(voxel); })));
        }
    const Box one = Box::of_size({1, 1, 1});
    CHECK(Block::filled(one, SampleType::uint8, 300).at({}) == 255);
    CHECK(Block::filled(one, SampleType::int8, -1.9).at({}) == -1);
    CHECK(Block::filled(one, SampleType::int16, NAN).at({}) == 0);
}

TEST_CASE("misuse of a block is an error") {
    Block uniform = Block::filled(Box::of_size({4, 4, 4}), SampleType::uint8, 1);
    check_words(error_of([&] { uniform.row<float>(0, 0); }), {"uint8", "float32"});
    check_words(error_of([&] { uniform.writable_row<std::uint8_t>(0, 0); }), {"uniform"});
}

TEST_CASE("lattices past the limits are refused") {
    check_words(error_of([] { checked_bounds({1e9, 1, 1}); }), {"limit"});
    check_words(error_of([] { checked_bounds(Vec3::all(1e7)); }), {"limit"});
    check_words(error_of([] { checked_bounds({9, 9, 9}, {0x1p30, 0, 0}); }), {"limit"});
    check_words(error_of([] { Lattice{{}, Affine::scaled({1, 0, 1})}.validate(); }), {"spacing"});
}

} // namespace
} // namespace voxflow::test

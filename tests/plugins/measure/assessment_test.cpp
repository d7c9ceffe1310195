#include "measure/assessment.hpp"
#include "support/support.hpp"

namespace voxflow::test {
namespace {

using plugins::measure::assess_level;

constexpr Box assessed_box = Box::of_size({90, 70, 150}, {-20, 3, -7});

/// Returns a scan in which each voxel is off its grey by up to `noise`, mostly by little.
Volume noisy_scan(const std::function<double(Index3, Random&)>& grey, double noise) {
    Random random(7);
    const auto sample = [&](Index3 voxel) {
        return grey(voxel, random) + noise * (random.uniform() - random.uniform());
    };
    return volume_of(block_of(assessed_box, SampleType::float32, sample), Index3::all(32));
}

TEST_CASE("a sample of patches gives the shares of the whole volume") {
    const auto grey = [](Index3, Random& random) { return random.uniform() < 0.2 ? 100 : 200; };
    const Volume scan = noisy_scan(grey, 60);
    const auto whole = assess_level(scan, {}, {.level = 150});
    const auto sampled = assess_level(scan, {}, {.level = 150, .few_voxels = 0});
    CHECK(whole.step == Approx(5).epsilon(0.02));
    // The histogram is flat within 10 of the level, but for the slope that the unequal classes give.
    CHECK(whole.dark_at_higher - whole.dark_at_lower == Approx(10 * 10 / 3600.0).epsilon(0.002));
    CHECK(sampled.own.dark != whole.own.dark);
    CHECK(sampled.own.dark == Approx(whole.own.dark).epsilon(0.004));
    CHECK(sampled.dark_at_higher - sampled.own.dark == Approx(whole.dark_at_higher - whole.own.dark).epsilon(0.002));
    CHECK(whole.own.overlap < 0.9);
    CHECK(!whole.in_air);
    CHECK(!whole.segmented);
    CHECK(assess_level(scan, {}, {.level = 200}).own.overlap > 0.9);
}

TEST_CASE("one dark voxel that the sample misses is found") {
    const Volume scan = noisy_scan([](Index3 voxel, Random&) { return voxel == assessed_box.max ? 0 : 9; }, 0);
    const auto found = assess_level(scan, {}, {.level = 9, .few_voxels = 0});
    CHECK(found.own.dark == 1.0 / double(assessed_box.count()));
    CHECK(found.dark_at_higher == found.own.dark);
    CHECK(found.segmented);
    CHECK(assess_level(scan, {}, {.level = 0, .few_voxels = 0}).own.dark == 0);
    CHECK(assess_level(scan, {}, {.level = 10, .few_voxels = 0}).own.dark == 1);
}

TEST_CASE("air round a core is noticed, and so is a class below the level") {
    const auto grey = [](Index3 voxel, Random& random) {
        return std::hypot(voxel.x - 25, voxel.y - 38) > 33 ? 10 : random.uniform() < 0.1 ? 300 : 80;
    };
    const Volume scan = noisy_scan(grey, 10);
    CHECK(assess_level(scan, {}, {.level = 45}).in_air);
    const auto found = assess_level(scan, {}, {.level = 190});
    CHECK(found.next.level > 20);
    CHECK(found.next.level < 72);
    CHECK(found.next.overlap == 0);
}

} // namespace
} // namespace voxflow::test

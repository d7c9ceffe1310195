#include "plugins/volume/filters/samples.hpp"
#include "volume/filters/smoothing/blur.hpp"

#include <numeric>

namespace voxflow::test {
namespace {

using namespace plugins::volume;

TEST_CASE("blurring agrees with sums over each window") {
    for_random_windows([](const Block& samples, const Volume& volume, Index3 radius) {
        CHECK(largest_error(whole(mean(volume, radius)), [&](Index3 voxel) {
                  const auto values = sorted_window(samples, voxel, radius);
                  return std::accumulate(values.begin(), values.end(), 0.0) / double(values.size());
              }) < 1e-3);
        const Vec3 sigma{1, 0.5, 0.75};
        CHECK(largest_error(whole(gaussian(volume, sigma)), [&](Index3 voxel) {
                  double sum = 0, weights = 0;
                  for_window(samples, voxel, {4, 2, 3}, [&](Index3 step, double value) {
                      const Vec3 scaled{step.x / sigma.x, step.y / sigma.y, step.z / sigma.z};
                      const double weight = std::exp(-dot(scaled, scaled) / 2);
                      sum += weight * value;
                      weights += weight;
                  });
                  return sum / weights;
              }) < 1e-3);
    });
}

TEST_CASE("a kernel may be wide, and wider than the volume") {
    Random random(4);
    for (const Index3 size : {Index3{5, 3, 60}, {4, 3, 20}, {40, 2, 12}, {1, 30, 1}}) {
        const Block samples = random_samples(random, Box::of_size(size, {-2, 5, -9}), SampleType::uint8);
        const Index3 radius{6, 3, 40};
        CHECK(largest_error(whole(mean(volume_of(samples, random_bricks(random)), radius)), [&](Index3 voxel) {
                  double sum = 0;
                  for_window(samples, voxel, radius, [&](Index3, double value) { sum += value; });
                  return sum / double(Box{-radius, radius}.count());
              }) < 1e-3);
    }
}

TEST_CASE("a source that is read slice by slice gives the same samples, in rows of any length") {
    Random random(6);
    for (int round = 0; round < 12; ++round) {
        CAPTURE(round);
        const auto type =
            std::array{SampleType::uint16, SampleType::int8, SampleType::float64, SampleType::bit}[round % 4];
        const Box bounds = round < 2 ? Box::of_size({1100, 5, 4}) : random_box(random, {50, 20, 30});
        const Block samples =
            type == SampleType::bit ? random_mask(random, bounds, 0.5) : random_samples(random, bounds, type);
        const Volume slices = Volume::resident(samples, type == SampleType::bit ? Kind::mask : Kind::scalar);
        const Vec3 sigma = to_vec3(random_steps(random, 4)) / 2;
        const Block expected = whole(gaussian(volume_of(samples, random_bricks(random), true), sigma));
        const Box part = random_box(random, {50, 20, 30}) & bounds;
        on_each_simd_path([&] {
            CHECK(same_samples(whole(gaussian(slices, sigma)), expected));
            if (!part.empty()) CHECK(same_samples(gaussian(slices, sigma).read(part), expected.reframed(part)));
        });
    }
}

TEST_CASE("a smoothed voxel does not depend on the box that it is read in") {
    Random random(2);
    const Volume volume = volume_of(random_samples(random, Box::of_size({90, 30, 30}), SampleType::uint8), {32, 8, 8});
    for (const Volume& soft : {gaussian(volume, {1.5, 1.5, 1.5}), mean(volume, {2, 2, 2})}) {
        const Block all = whole(soft);
        const Box window{{17, 3, 9}, {61, 20, 11}};
        on_each_simd_path([&] { CHECK(same_samples(soft.read(window), all.reframed(window))); });
    }
}

} // namespace
} // namespace voxflow::test

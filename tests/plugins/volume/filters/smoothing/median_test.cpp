#include "plugins/volume/filters/samples.hpp"
#include "volume/filters/smoothing/median.hpp"

namespace voxflow::test {
namespace {

using namespace plugins::volume;

TEST_CASE("a median is the middle value of each sorted window") {
    for_random_windows([](const Block& samples, const Volume& volume, Index3 radius) {
        CHECK(largest_error(whole(median(volume, radius)), [&](Index3 voxel) {
                  const auto values = sorted_window(samples, voxel, radius);
                  return values[values.size() / 2];
              }) == 0);
    });
}

TEST_CASE("wide windows, on more rows than one network makes") {
    Random random(5);
    for (const Index3 radius : {Index3{3, 3, 3}, {0, 8, 1}, {4, 0, 7}, {6, 5, 0}}) {
        const Block samples = random_samples(random, Box::of_size({3, 11, 19}), SampleType::uint16);
        CHECK(largest_error(whole(median(volume_of(samples, Index3::all(32)), radius)), [&](Index3 voxel) {
                  const auto values = sorted_window(samples, voxel, radius);
                  return values[values.size() / 2];
              }) == 0);
    }
}

} // namespace
} // namespace voxflow::test

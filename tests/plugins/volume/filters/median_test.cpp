#include "plugins/volume/filters/samples.hpp"
#include "volume/filters/median.hpp"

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

} // namespace
} // namespace voxflow::test

#include "shapes/menger.hpp"
#include "support/support.hpp"

namespace voxflow::test {
namespace {

TEST_CASE("the sponge lacks the voxels that have two middle digits in one place") {
    const Volume sponge = plugins::shapes::menger(4);
    CHECK(
        same_samples(sponge.read(sponge.bounds()), block_of(Box::of_size({81, 81, 81}), SampleType::bit, [](Index3 at) {
                         for (int unit = 1; unit < 81; unit *= 3)
                             if ((at.x / unit % 3 == 1) + (at.y / unit % 3 == 1) + (at.z / unit % 3 == 1) > 1) return 0;
                         return 1;
                     })));
}

} // namespace
} // namespace voxflow::test

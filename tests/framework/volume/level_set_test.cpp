#include "support/support.hpp"

#include <voxflow/volume/level_set.hpp>

namespace voxflow::test {
namespace {

TEST_CASE("an sdf gets a band of three voxels, or one that is wide enough for its steps across the surface") {
    const Box box = Box::of_size({4, 3, 40}, {0, 0, -20});
    for (const double slope : {2.0, 50.0}) {
        const auto plane = [slope](Index3 at) { return slope * (at.z - 0.25); };
        const Volume sdf =
            Volume::resident(block_of(box, SampleType::float32, plane), Kind::sdf, Affine::scaled({1, 1, 2}));
        CHECK(lacks_band(sdf));
        const Volume level_set = with_band(sdf);
        const double band = 3 * slope;
        CHECK(level_set.background() == band);
        CHECK(!lacks_band(level_set));
        CHECK(same_samples(level_set.read(box), block_of(box, SampleType::float32, [&](Index3 at) {
                               return std::clamp(plane(at), -band, band);
                           })));
    }
}

} // namespace
} // namespace voxflow::test

#include "plugins/volume/filters/samples.hpp"
#include "volume/filters/morphology.hpp"

namespace voxflow::test {
namespace {

using namespace plugins::volume;

/// Dilates a mask if `grow` is true, and else erodes it, in the slow and obvious way.
Block stepped(Block mask, const MorphologyOptions& options, bool grow) {
    const int most = options.connectivity == 6 ? 1 : options.connectivity == 18 ? 2 : 3;
    for (int step = 0; step < std::max({options.steps.x, options.steps.y, options.steps.z}); ++step) {
        const Index3 reach{step < options.steps.x, step < options.steps.y, step < options.steps.z};
        mask = block_of(mask.box(), SampleType::bit, [&](Index3 voxel) {
            bool found = false;
            for_each_voxel(Box{-reach, reach}, [&](Index3 by) {
                if (dot(to_vec3(by), to_vec3(by)) > most) return;
                found = found || (mask.box().contains(voxel + by) && mask.at(voxel + by) != 0) == grow;
            });
            return found == grow ? 1 : 0;
        });
    }
    return mask;
}

TEST_CASE("morphology agrees with steps taken voxel by voxel") {
    Random random(3);
    for (int round = 0; round < 48; ++round) {
        const Block mask = random_mask(random, random_box(random, {80, 8, 8}), round % 8 < 4 ? 0.05 : 0.9);
        const MorphologyOptions options{Morphology(round % 4), random_steps(random, 3),
                                        std::array{6, 18, 26}[std::size_t(round % 3)]};
        const bool grows = options.mode == Morphology::dilate || options.mode == Morphology::close;
        Block expected = stepped(mask.reframed(mask.box().grown(3)), options, grows);
        if (options.mode == Morphology::open || options.mode == Morphology::close)
            expected = stepped(expected, options, !grows);
        CAPTURE(round);
        CHECK(same_samples(whole(morphology(volume_of(mask, random_bricks(random), round % 5 < 2), options)),
                           expected.reframed(mask.box())));
    }
}

} // namespace
} // namespace voxflow::test

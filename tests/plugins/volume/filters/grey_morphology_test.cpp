#include "plugins/volume/filters/samples.hpp"
#include "volume/filters/grey_morphology.hpp"

namespace voxflow::test {
namespace {

using namespace plugins::volume;

/// Takes one step at a time, over the neighbours that are within the block.
Block slow_grey_steps(Block samples, const MorphologyOptions& options, bool dilates) {
    const int most = options.connectivity == 6 ? 1 : options.connectivity == 18 ? 2 : 3;
    for (int step = 0; step < std::max({options.steps.x, options.steps.y, options.steps.z}); ++step) {
        const Index3 reach{step < options.steps.x, step < options.steps.y, step < options.steps.z};
        samples = block_of(samples.box(), samples.type(), [&](Index3 voxel) {
            double found = samples.at(voxel);
            for_each_voxel(Box{-reach, reach}, [&](Index3 by) {
                if (dot(to_vec3(by), to_vec3(by)) > most || !samples.box().contains(voxel + by)) return;
                found = dilates ? std::max(found, samples.at(voxel + by)) : std::min(found, samples.at(voxel + by));
            });
            return found;
        });
    }
    return samples;
}

TEST_CASE("grey morphology agrees with single steps") {
    Random random(7);
    for (int round = 0; round < 24; ++round) {
        CAPTURE(round);
        const auto type = std::array{SampleType::uint8, SampleType::int16, SampleType::float32, SampleType::float64,
                                     SampleType::uint32}[round % 5];
        const Block samples = random_samples(random, random_box(random, {45, 9, 7}), type);
        const MorphologyOptions options{Morphology(round % 4), random_steps(random, round < 6 ? 11 : 3),
                                        std::array{6, 18, 26}[round % 3]};
        const bool dilates = options.mode == Morphology::dilate || options.mode == Morphology::close;
        Block expected = slow_grey_steps(samples, options, dilates);
        if (options.mode == Morphology::open || options.mode == Morphology::close)
            expected = slow_grey_steps(expected, options, !dilates);
        const Volume volume = volume_of(samples, random_bricks(random));
        on_each_simd_path([&] { CHECK(same_samples(whole(grey_morphology(volume, options)), expected)); });
    }
}

} // namespace
} // namespace voxflow::test

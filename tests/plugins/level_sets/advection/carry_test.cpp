#include "level_sets/advection/carry.hpp"
#include "plugins/level_sets/scenes.hpp"

namespace voxflow::test {
namespace {

using namespace plugins::level_sets;

TEST_CASE("skipping tiles gives what following each voxel's path does, in flows that stretch, squeeze and hit a wall") {
    Random random(11);
    for (int round = 0; round < 3; ++round) {
        INFO("round ", round);
        // These are boxes of whole leaves, so that tiles meet tiles, and one speck.
        const Volume mask =
            boxes_in({{-16, -16, -16}, {23, 15, 15}}, {{{-16, -16, -16}, {7, 15, 15}}, {{20, 3, 3}, {20, 3, 3}}});
        const Vec3 drift = random_vector(random) * 25;
        const Volume noise = sampled_vectors({Box{{}, {}}.grown(2), Affine::scaled(Vec3::all(10))},
                                             [&](Vec3) { return drift + random_vector(random) * 12 * round; });
        const Flow flow(noise, mask.lattice());
        const Box region = Box{{}, {}}.grown(31);
        const Block found = carried({mask}, flow, {}).volumes.front().read(region);

        const HeldVolume held(mask);
        HeldVolume::Sampler sampler(held);
        Flow::Tracer tracer(flow);
        int wrong = 0, on = 0;
        for (int count = 0; count < 10000; ++count) {
            const Index3 voxel{between(random, -31, 31), between(random, -31, 31), between(random, -31, 31)};
            const bool expected = sampler.at(held.locate(tracer.moved(to_vec3(voxel), -1))) >= 0.5;
            on += expected ? 1 : 0;
            wrong += expected != (found.at(voxel) != 0) ? 1 : 0;
        }
        CHECK(on > 25);
        CHECK(wrong == 0);
    }
}

} // namespace
} // namespace voxflow::test

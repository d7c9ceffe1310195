#include "plugins/volume/filters/samples.hpp"
#include "volume/filters/combine.hpp"

namespace voxflow::test {
namespace {

using namespace plugins::volume;

TEST_CASE("masks on shifted lattices combine voxel for voxel") {
    Random random(4);
    for (int round = 0; round < 30; ++round) {
        const Block a = random_mask(random, random_box(random, {90, 9, 9}), 0.5),
                    b = random_mask(random, random_box(random, {90, 9, 9}), 0.5);
        const Index3 shift = random_steps(random, 4);
        const auto mode = Combination(round % 3);
        const Volume result = combine(
            volume_of(a, random_bricks(random), round % 2 == 0),
            volume_of(b, random_bricks(random), round % 4 < 2, Affine::scaled({1, 1, 1}, to_vec3(shift))), mode);
        const Block moved = b.moved_to(b.box().min + shift);
        CHECK(result.bounds() == (mode == Combination::join ? a.box() | moved.box() : a.box()));
        CHECK(largest_error(whole(result), [&](Index3 voxel) {
                  const bool in_a = a.box().contains(voxel) && a.at(voxel) != 0,
                             in_b = moved.box().contains(voxel) && moved.at(voxel) != 0;
                  return mode == Combination::join ? in_a || in_b : in_a && in_b == (mode == Combination::intersection);
              }) == 0);
    }
}

} // namespace
} // namespace voxflow::test

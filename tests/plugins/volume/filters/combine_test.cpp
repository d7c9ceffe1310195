#include "plugins/volume/filters/samples.hpp"
#include "plugins/volume/solids/solids.hpp"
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

TEST_CASE("sdfs on any two lattices combine to three voxels of true band") {
    Random random(5);
    for (int round = 0; round < 18; ++round) {
        Affine first = awkward_map(random, round), second = awkward_map(random, between(random, 0, 15));
        // In turn the first is much the coarser, the two are alike, and the second is much the coarser.
        for (Vec3& axis : first.axes) axis = axis * (round / 3 % 3 == 0 ? 5 : 1);
        for (Vec3& axis : second.axes) axis = axis * (round / 3 % 3 == 2 ? 3 : 1);
        const double voxel = voxel_size_of({{}, first}), other_voxel = voxel_size_of({{}, second});
        const Vec3 centre{9, 2, 1};
        const auto mode = Combination(round % 3);
        const Volume result =
            combine(ball_on(first, {}, 10, 3 * voxel), ball_on(second, centre, 12, 3 * other_voxel), mode);
        CAPTURE(round);
        CHECK(result.background() == Approx(3 * voxel));
        CHECK(error_of_sdf(result, [&](Vec3 point) {
                  const double a = length(point) - 10, b = length(point - centre) - 12;
                  if (mode == Combination::join) return std::min(a, b);
                  return std::max(a, mode == Combination::difference ? -b : b);
              }) < 0.2 * other_voxel);
    }
}

} // namespace
} // namespace voxflow::test

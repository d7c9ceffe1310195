#include "plugins/volume/filters/samples.hpp"
#include "plugins/volume/solids/solids.hpp"
#include "shapes/solids.hpp"
#include "volume/filters/combine.hpp"
#include "volume/solids/voxels/voxelize.hpp"

#include <voxflow/volume/masks.hpp>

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

TEST_CASE("masks and sdfs with leaves combine as plain ones do") {
    Random random(6);
    for (int round = 0; round < 18; ++round) {
        const auto solid = [&](bool has_leaves) {
            Block mask = random_patches(random, random_box(random, {70, 40, 40}), SampleType::bit);
            if (between(random, 0, 1) == 0) mask = inverted(mask);
            const Block samples = round < 9 ? mask : signed_by(mask, 3);
            const Kind kind = round < 9 ? Kind::mask : Kind::sdf;
            RecipeOptions options{.background = round < 9 ? 0.0 : 3.0};
            const Volume plain = Volume::recipe(
                {samples.box()}, kind, samples.type(), [=](const Box& box) { return samples.reframed(box); }, options);
            const Volume leaves = leaves_of(samples);
            options.uniform = leaves.options().uniform;
            return std::pair(plain, has_leaves
                                        ? Volume::leaf_recipe(plain.lattice(), kind, samples.type(),
                                                              std::bind_front(&Volume::read_leaves, leaves), options)
                                        : plain);
        };
        const auto [plain_a, a] = solid(round / 3 % 3 != 0);
        const auto [plain_b, b] = solid(round / 3 % 3 != 1);
        const auto mode = Combination(round % 3);
        CAPTURE(round);
        CHECK(same_samples(whole(combine(a, b, mode)), whole(combine(plain_a, plain_b, mode))));
        check_sparse(combine(a, b, mode), random);
    }
}

TEST_CASE("a sparse solid stays sparse when a vast dense one cuts it") {
    const Volume parts = voxelize(rows_of(with_copy(plugins::shapes::box({8, 8, 8}, {}), Vec3::all(1e6)), 1));
    const auto stripes = [](const Box& box) {
        return block_of(box, SampleType::bit, [](Index3 at) { return at.x & 1; });
    };
    const Volume dense = Volume::recipe(parts.lattice(), Kind::mask, SampleType::bit, stripes);
    for (const Volume& cut :
         {combine(parts, dense, Combination::difference), combine(dense, parts, Combination::intersection)}) {
        std::int64_t on = 0;
        for_each_brick(cut, [&](const Block& block) { on += count_on(block); });
        CHECK(on == 512);
    }
}

} // namespace
} // namespace voxflow::test

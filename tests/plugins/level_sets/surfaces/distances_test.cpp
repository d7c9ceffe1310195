#include "level_sets/surfaces/distances.hpp"
#include "plugins/level_sets/scenes.hpp"

#include <voxflow/volume/masks.hpp>

namespace voxflow::test {
namespace {

using namespace plugins::level_sets;

TEST_CASE("the distances of a box are those of its voxels one by one") {
    Random random(3);
    for (const Affine& map : odd_maps()) {
        const Surface surface(sampled(lattice_round(8, map), [](Vec3 at) {
            return std::min(ball(3.1, {3, 1, 0.2})(at), ball(4.3, {-2, -1, 0.7})(at));
        }));
        const Vec3 place = random_vector(random) * 9;
        double nearest = INFINITY;
        for (const auto& patch : surface.patches()) nearest = std::min(nearest, length(patch.centre - place));
        CHECK(surface.is_near(place, nearest + 1e-9));
        CHECK(!surface.is_near(place, nearest - 1e-9));
        int wrong = 0, near = 0;
        for (int round = 0; round < 20; ++round) {
            const Vec3 first = map.to_index(random_vector(random) * 8);
            const Box box = Box::of_size({between(random, 1, 9), between(random, 1, 9), between(random, 1, 9)},
                                         {int(first.x) - 4, int(first.y) - 4, int(first.z) - 4});
            const std::vector<double> distances = surface.distances(map, box, 4);
            const double* found = distances.data();
            for_each_voxel(box, [&](Index3 voxel) {
                const Vec3 at = map.to_world(to_vec3(voxel));
                near += surface.is_near(at, 4) ? 1 : 0;
                wrong += *found++ != (surface.is_near(at, 4) ? surface.distance(at) : INFINITY) ? 1 : 0;
            });
        }
        CHECK(near > 500);
        CHECK(wrong == 0);
    }
}

TEST_CASE("an sdf gets the usual band, whatever it had") {
    const Field squares = [](Vec3 at) { return dot(at, at) - 64; };
    for (const Affine& map : odd_maps()) {
        const Lattice tight = lattice_round(9, map);
        CHECK(largest_error(with_usual_band(sampled(tight, ball(8))), ball(8)) < 0.1);
        CHECK(largest_error(with_usual_band(sampled(tight, ball(8), Kind::sdf, 1)), ball(8)) < 0.15);
        CHECK(largest_error(with_usual_band(sampled(tight, squares, Kind::sdf, 0, SampleType::float64)), ball(8)) <
              0.15);
        const Volume wide = with_usual_band(sampled(lattice_round(12, map), ball(8), Kind::sdf, 5));
        CHECK(wide.background() == Approx(3));
        CHECK(largest_error(wide, ball(8)) < 1e-3);
    }
}

TEST_CASE("a solid ends half a voxel beyond its bounds, but an image has no faces") {
    const Volume full = sampled(
        {Box{{}, {}}.grown(5)}, [](Vec3) { return -3; }, Kind::sdf, 3);
    const Volume cube = with_usual_band(full);
    CHECK(largest_error(cube, cuboid(Vec3::all(5.5)), {{-9, -2, -2}, {9, 2, 2}}) < 1e-4);
    CHECK(largest_error(cube, cuboid(Vec3::all(5.5))) < 0.6);

    const Volume disc = with_usual_band(sampled(leaning_image(9), ball(8), Kind::sdf, 1));
    CHECK(disc.bounds().size().z == 1);
    CHECK(disc.background() == 3);
    CHECK(largest_error(disc, ball(8)) < 0.15);
}

TEST_CASE("a measured voxel has the same value in whichever box it is read") {
    Random random(8);
    const Block mask = random_mask(random, {{-5, -9, -3}, {20, 12, 14}}, 0.02);
    const Volume sdf = with_usual_band(sampled({mask.box()}, [&](Vec3 at) {
        return mask.at({int(at.x), int(at.y), int(at.z)}) != 0 ? -1 : 1;
    }));
    const Block whole = sdf.read(sdf.bounds());
    for (int round = 0; round < 30; ++round) {
        const Box box = random_box(random, {20, 20, 20}) & sdf.bounds();
        if (!box.empty()) CHECK(same_samples(sdf.read(box), whole.reframed(box)));
    }
    CHECK(same_samples(below(whole, 0).reframed(mask.box()), mask));
}

} // namespace
} // namespace voxflow::test

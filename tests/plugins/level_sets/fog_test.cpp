#include "level_sets/fog.hpp"
#include "plugins/level_sets/scenes.hpp"

#include <voxflow/volume/description.hpp>

namespace voxflow::test {
namespace {

using plugins::level_sets::fog_of;

Field ramp(const Field& sdf, double depth) {
    return [=](Vec3 place) { return std::clamp(-sdf(place) / depth, 0.0, 1.0); };
}

TEST_CASE("fog rises evenly to any depth, on any lattice and from any band") {
    std::vector<Lattice> lattices{leaning_image(11)};
    for (const Affine& map : odd_maps()) lattices.push_back(lattice_round(11, map));
    for (const Lattice& lattice : lattices)
        for (const double band : {0.0, 1.0, 3.0}) {
            const Volume sdf = sampled(lattice, ball(10), Kind::sdf, band);
            const Volume usual = fog_of(sdf, {}), deep = fog_of(sdf, {7});
            CHECK(largest_error(usual, ramp(ball(10), band > 0 ? band : 3)) < (band > 0 ? 1e-5 : 0.02));
            CHECK(largest_error(deep, ramp(ball(10), 7)) < 0.02);
            CHECK(deep.bounds() == lattice.bounds);
            CHECK(deep.description().grid_class == GridClass::fog);
        }
}

TEST_CASE("fog reaches 1 where the band inside is narrower than that outside") {
    const Field uneven = [](Vec3 place) { return std::max(ball(10)(place), -2.0); };
    const Volume sdf = sampled(lattice_round(16, {}), uneven, Kind::sdf, 5);
    CHECK(largest_error(fog_of(sdf, {}), ramp(ball(10), 5)) < 0.03);
}

TEST_CASE("fog is exactly 1 below its depth, and may never get there") {
    const Volume sdf = sampled(lattice_round(11, {}), ball(10), Kind::sdf, 2.1);
    for (const double depth : {1e-300, 0.1, 2.1, 4.7}) CHECK(fog_of(sdf, {depth}).read({{}, {}}).at({}) == 1);
    CHECK(fog_of(sdf, {1000}).read({{}, {}}).at({}) == Approx(0.01).epsilon(0.001));
}

TEST_CASE("fog thins out towards bounds that cut the solid") {
    const Volume full = sampled(
        {Box{{}, {}}.grown(6)}, [](Vec3) { return -3; }, Kind::sdf, 3);
    CHECK(largest_error(fog_of(full, {2}), ramp(cuboid(Vec3::all(6.5)), 2), {{-8, -3, -3}, {8, 3, 3}}) < 1e-4);
}

TEST_CASE("the fog of parts that are far apart has few bricks") {
    const Index3 far = Index3::all(1'000'000);
    const Volume fog = fog_of(two_balls(far), {5});
    CHECK(plan_bricks({fog}).size() < 500);
    CHECK(largest_error(fog, ramp(ball(6, to_vec3(far)), 5), Box{far, far}.grown(10)) < 0.03);
}

} // namespace
} // namespace voxflow::test

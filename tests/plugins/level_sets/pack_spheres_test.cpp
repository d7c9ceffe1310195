#include "level_sets/pack_spheres.hpp"
#include "plugins/level_sets/scenes.hpp"

namespace voxflow::test {
namespace {

using namespace plugins::level_sets;

/// Returns the radius of the largest ball that fits at a place, beside the given ones.
double room_at(Vec3 place, const Field& sdf, std::span<const Sphere> spheres) {
    double room = -sdf(place);
    for (const Sphere& sphere : spheres) room = std::min(room, length(place - sphere.centre) - sphere.radius);
    return room;
}

void check_packing(const std::vector<Sphere>& spheres, const Field& sdf) {
    CHECK(std::ranges::is_sorted(spheres, std::greater(), &Sphere::radius));
    double overlap = 0, beyond = 0;
    for (std::size_t index = 0; index < spheres.size(); ++index) {
        const auto& [centre, radius] = spheres[index];
        beyond = std::max(beyond, radius + sdf(centre));
        overlap = std::max(overlap, radius - room_at(centre, ball(1e9), std::span(spheres).first(index)));
    }
    CHECK(overlap < 1e-9);
    CHECK(beyond < 0.25);
}

TEST_CASE("packed balls are within the solid, do not overlap, and leave no room for a larger one") {
    // This is a box with a cavity.
    const Field solid = [](Vec3 at) { return std::max(cuboid({11, 8, 6})(at), -ball(4, {5, 0, 0})(at)); };
    Random random(4);
    for (const Affine& map : odd_maps()) {
        const std::vector<Sphere> spheres = pack_spheres(sampled(lattice_round(13, map), solid, Kind::sdf, 2), {40});
        REQUIRE(spheres.size() == 40);
        CHECK(spheres.front().radius > 5.7);
        check_packing(spheres, solid);
        double room = 0;
        for (int count = 0; count < 20000; ++count)
            room = std::max(room, room_at(random_vector(random) * 11, solid, spheres));
        CHECK(room < spheres.back().radius + 0.5);
    }
}

TEST_CASE("packing stops at the least radius") {
    const Volume sdf = sampled(lattice_round(9, {}), cuboid(Vec3::all(7.5)));
    // One ball fills the cube, and one of radius 7.5 (2 - √3) fits in each corner.
    const std::vector<Sphere> spheres = pack_spheres(sdf, {100, 1.8});
    REQUIRE(spheres.size() == 9);
    CHECK(spheres.back().radius == Approx(2.01).epsilon(0.05));
    CHECK(pack_spheres(sdf, {100, 8}).empty());
    CHECK(pack_spheres(sampled(lattice_round(3, {}), ball(-1)), {5}).empty());
    check_packing(pack_spheres(sdf, {600, 0.3}), cuboid(Vec3::all(7.5)));
}

TEST_CASE("an image is packed with discs") {
    const std::vector<Sphere> discs = pack_spheres(sampled(leaning_image(12), cuboid({10, 5, 99})), {6});
    REQUIRE(discs.size() == 6);
    CHECK(discs.front().radius == Approx(5).epsilon(0.02));
    check_packing(discs, cuboid({10, 5, 99}));
    CHECK(std::ranges::all_of(discs, [](const Sphere& disc) { return std::abs(disc.centre.z) < 1e-9; }));
}

TEST_CASE("parts that are far apart each get their ball") {
    const std::vector<Sphere> spheres = pack_spheres(two_balls(Index3::all(1'000'000)), {5});
    REQUIRE(spheres.size() == 2);
    CHECK(spheres.back().radius > 5.8);
    CHECK(spheres[0].centre.x + spheres[1].centre.x == Approx(1e6).epsilon(1e-6));
}

} // namespace
} // namespace voxflow::test

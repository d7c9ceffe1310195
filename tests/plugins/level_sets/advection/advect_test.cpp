#include "level_sets/advection/advect.hpp"
#include "plugins/level_sets/scenes.hpp"

#include <voxflow/volume/description.hpp>
#include <voxflow/volume/masks.hpp>

namespace voxflow::test {
namespace {

using plugins::level_sets::advect;

/// Returns a velocity on a coarse and oblique lattice, which covers 60 units round the origin.
Volume wind(const std::function<Vec3(Vec3)>& field) {
    Affine map = odd_maps()[3];
    for (Vec3& axis : map.axes) axis = axis * 12;
    return sampled_vectors(lattice_round(70, map), field);
}

Volume steady_wind(Vec3 velocity) {
    return wind([=](Vec3) { return velocity; });
}

Volume whirl() {
    return wind([](Vec3 at) { return Vec3{-at.y, at.x, 0}; });
}

TEST_CASE("an sdf is carried beyond its bounds and stays a distance field, on any lattice") {
    for (const Affine& map : odd_maps()) {
        const Volume sdf = sampled(lattice_round(8, map), ball(7), Kind::sdf, 1);
        const auto moved = advect(sdf, steady_wind({6, 5, -2}), {2});
        CHECK(largest_error(moved.volume, ball(7, {12, 10, -4})) < 0.2);
        CHECK(moved.volume.background() == Approx(3));
        CHECK(moved.warning.empty());
    }
}

TEST_CASE("an sdf is turned, swollen and shrunk, forwards and backwards") {
    const Volume sdf = sampled(lattice_round(18, odd_maps()[0]), ball(6, {8, 0, 0}), Kind::sdf, 3);
    CHECK(largest_error(advect(sdf, whirl(), {-2.5 * std::numbers::pi}).volume, ball(6, {0, -8, 0})) < 0.2);
    const Volume source = wind([](Vec3 at) { return at; });
    CHECK(largest_error(advect(sdf, source, {std::log(3)}).volume, ball(18, {24, 0, 0})) < 0.3);
    CHECK(largest_error(advect(sdf, source, {std::log(0.6)}).volume, ball(3.6, {4.8, 0, 0})) < 0.25);
}

TEST_CASE("a part that is squeezed away, and a velocity that misses the volume, get warnings") {
    const Volume sdf = sampled(lattice_round(10, odd_maps()[0]), ball(6), Kind::sdf, 3);
    check_words(advect(sdf, wind([](Vec3 at) { return Vec3{0, 0, -at.z}; }), {5}).warning, {"too thin", "resample"});
    const Volume elsewhere = sampled_vectors({{{50, 0, 0}, {55, 5, 5}}}, [](Vec3) { return Vec3{1, 1, 1}; });
    const auto still = advect(sdf, elsewhere, {});
    check_words(still.warning, {"nothing has moved"});
    CHECK(largest_error(still.volume, ball(6)) < 1e-3);
    CHECK(advect(sdf, whirl(), {0}).warning.empty());
}

TEST_CASE("a shift by whole voxels keeps each sample, of any kind and with tiles") {
    Random random(6);
    const Index3 shift{19, -8, 5};
    for (const SampleType type : {SampleType::bit, SampleType::uint8, SampleType::float32, SampleType::float64})
        for (int round = 0; round < 3; ++round) {
            const Block samples = random_patches(random, {{-20, -17, -9}, {25, 20, 22}}, type);
            const Volume moved = advect(leaves_of(samples), steady_wind(to_vec3(shift)), {}).volume;
            const Box all = moved.bounds().grown(1) | Box{samples.box().min + shift, samples.box().max + shift};
            CHECK(moved.type() == (type == SampleType::uint8 ? SampleType::float32 : type));
            CHECK(same_samples(moved.read(all),
                               samples.moved_to(samples.box().min + shift).reframed(all).converted(moved.type())));
        }
}

TEST_CASE("a fog with a solid core is carried as each of its voxels would be alone") {
    const auto fog = [](Vec3 at) { return std::clamp(-cuboid({30, 20, 20})(at) / 2, 0.0, 1.0); };
    const Volume source =
        leaves_of(sampled(lattice_round(32, {}), fog, Kind::scalar).read(lattice_round(32, {}).bounds));
    const Volume moved = advect(source, whirl(), {0.7}).volume;
    const auto [cosine, sine] = std::pair(std::cos(0.7), std::sin(0.7));
    const Volume turned = source.placed({{{{cosine, sine, 0}, {-sine, cosine, 0}, {0, 0, 1}}}, {}}, Space::none);
    const Block expected = on_lattice(turned, lattice_round(42, {})).read(lattice_round(42, {}).bounds);
    const Field reference = [&](Vec3 at) { return expected.at({int(at.x), int(at.y), int(at.z)}); };
    CHECK(largest_error(moved, reference, expected.box()) < 0.01);
    CHECK(moved.uniform(Box{{}, {}}.grown(4)) == 1);
}

TEST_CASE("labels are not blended") {
    const Field stripes = [](Vec3 at) { return at.x < 0 ? 7 : 4'000'000'001; };
    const Volume labels = sampled(lattice_round(6, {}), stripes, Kind::labels, 0, SampleType::uint32);
    const Volume moved = advect(labels, steady_wind({2.4, 0, 0}), {}).volume;
    CHECK(moved.type() == SampleType::uint32);
    CHECK(largest_error(moved, [&](Vec3 at) { return stripes(at - Vec3{2, 0, 0}); }, {{-4, -6, -6}, {8, 6, 6}}) == 0);
}

TEST_CASE("a staggered velocity and a staggered volume are sampled at their faces") {
    // Each component lies half a voxel below the centre, so these samples are those of the velocity (x, 0, 0).
    const Lattice coarse = lattice_round(40, Affine::scaled(Vec3::all(4)));
    const Volume spreading = sampled_vectors(coarse, [](Vec3 at) {
                                 return Vec3{at.x - 2, 0, 0};
                             }).described({.grid_class = GridClass::staggered});
    const Lattice lattice = lattice_round(8, {});
    const Box middle = Box{{}, {}}.grown(6);
    const Volume vectors = sampled_vectors(lattice, [](Vec3 at) { return Vec3{at.x, at.x, 5}; });
    const Volume centred = advect(vectors, spreading, {std::log(2)}).volume;
    CHECK(largest_error(
              centred.component(0), [](Vec3 at) { return at.x / 2; }, middle) < 0.02);
    CHECK(largest_error(
              centred.component(2), [](Vec3) { return 5; }, middle) == 0);
    const Volume faces =
        advect(vectors.described({.grid_class = GridClass::staggered}), spreading, {std::log(2)}).volume;
    CHECK(largest_error(
              faces.component(0), [](Vec3 at) { return (at.x - 0.5) / 2 + 0.5; }, middle) < 0.02);
    CHECK(largest_error(
              faces.component(1), [](Vec3 at) { return at.x / 2; }, middle) < 0.02);
}

TEST_CASE("an image moves in its plane, and a flat velocity holds at any height") {
    const Volume disc = advect(sampled(leaning_image(9), ball(7)), steady_wind({9, -4, 3}), {}).volume;
    CHECK(disc.bounds().size().z == 1);
    CHECK(largest_error(disc, ball(7, {9, -4, 0})) < 0.15);
    const Volume flat = sampled_vectors(leaning_image(30), [](Vec3) { return Vec3{3, 0, 11}; });
    CHECK(largest_error(advect(sampled(lattice_round(8, {}), ball(7)), flat, {}).volume, ball(7, {3, 0, 11})) < 0.15);
}

TEST_CASE("parts that are far apart are carried in few bricks") {
    const Index3 far = Index3::all(1'000'000);
    const Volume breeze = sampled_vectors({Box{{}, {}}.grown(3), Affine::scaled(Vec3::all(1e6))}, [](Vec3) {
        return Vec3{500.5, 0, 0};
    });
    const Volume moved = advect(two_balls(far), breeze, {}).volume;
    CHECK(plan_bricks({moved}).size() < 500);
    const Index3 end = far + Index3{500, 0, 0};
    CHECK(largest_error(moved, ball(6, to_vec3(end) + Vec3{0.5, 0, 0}), Box{end, end}.grown(12)) < 0.15);
}

TEST_CASE("a velocity that is not finite, and an endless time, are refused") {
    const Volume sdf = sampled(lattice_round(8, {}), ball(4));
    check_words(error_of([&] { advect(sdf, steady_wind({NAN, 0, 0}), {}); }), {"not a finite number", "calculate"});
    check_words(error_of([&] { advect(sdf, whirl(), {1e9}); }), {"steps", "shorter time"});
}

TEST_CASE("a wind that is the background of a sparse velocity costs nothing, and ends at the bounds") {
    const Box bounds{Index3::all(-21), Index3::all(1'000'021)};
    const auto all = [&](double value) {
        return Volume::recipe({bounds}, Kind::scalar, SampleType::float32,
                              [=](const Box& box) { return Block::filled(box, SampleType::float32, value); },
                              {.background = value, .uniform = [=](const Box&) { return std::optional(value); }});
    };
    const Volume breeze = Volume::of_components({all(4), all(0), all(0)});
    CHECK(largest_error(advect(sampled(lattice_round(8, {}), ball(6)), breeze, {}).volume, ball(6, {4, 0, 0})) < 0.15);
    const Volume beyond = sampled(lattice_round(8, {}), ball(6)).placed({Affine().axes, {-50, 0, 0}}, Space::none);
    check_words(advect(beyond, breeze, {}).warning, {"nothing has moved"});
}

} // namespace
} // namespace voxflow::test

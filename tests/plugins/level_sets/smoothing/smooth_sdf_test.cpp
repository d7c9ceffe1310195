#include "level_sets/smoothing/smooth_sdf.hpp"
#include "plugins/level_sets/scenes.hpp"

#include <voxflow/volume/masks.hpp>

namespace voxflow::test {
namespace {

using namespace plugins::level_sets;

// A step of curvature moves a surface by a third of its mean curvature, in voxels. So the square of a ball's radius
// falls by 2/3. A mean adds a variance of 2/3 along each axis, which takes 4/3 from it.
TEST_CASE("a ball shrinks as each method says, and stays a distance field") {
    const Volume sdf = sampled(lattice_round(14, odd_maps()[1]), ball(10), Kind::sdf, 3);
    const auto error = [&](SmoothingMethod method, int steps, double loss) {
        return largest_error(smooth_sdf(sdf, {method, steps}).volume, ball(std::sqrt(100 - loss)));
    };
    CHECK(error(SmoothingMethod::curvature, 0, 0) < 1e-3);
    CHECK(error(SmoothingMethod::curvature, 12, 8) < 0.15);
    CHECK(error(SmoothingMethod::mean, 6, 8) < 0.15);
    CHECK(error(SmoothingMethod::gaussian, 2, 32.0 / 3) < 0.15);
    CHECK(error(SmoothingMethod::median, 2, 0.5) < 0.25);
}

TEST_CASE("a median removes a speck and leaves a plane where it was") {
    const Field slab = cuboid({9, 9, 2.3});
    const Field specked = [&](Vec3 at) { return std::min(slab(at), ball(0.6, {0, 0, 8})(at)); };
    const Volume sdf = sampled(lattice_round(13, {}), specked, Kind::sdf, 3);
    CHECK(largest_error(smooth_sdf(sdf, {SmoothingMethod::median}).volume, slab, {{-3, -3, -12}, {3, 3, 12}}) < 0.1);
}

TEST_CASE("smoothing is alike in all directions, on any lattice and without a band") {
    for (const Affine& map : odd_maps()) {
        const Volume sdf = sampled(lattice_round(7, map), ball(6));
        const double side = voxel_size_of(cubic_lattice(sdf.lattice()));
        const Volume smoothed = smooth_sdf(sdf, {SmoothingMethod::mean, 4}).volume;
        CHECK(smoothed.lattice().map == map);
        CHECK(smoothed.background() == Approx(3));
        CHECK(largest_error(smoothed, ball(std::sqrt(36 - side * side * 16 / 3))) < 0.2);
    }
}

TEST_CASE("an image is smoothed in its plane") {
    const Volume disc = smooth_sdf(sampled(leaning_image(7), ball(6)), {SmoothingMethod::gaussian, 5}).volume;
    CHECK(disc.bounds().size().z == 1);
    // The pixels are filtered as squares of side ½, and a disc has half the curvature of a ball.
    CHECK(largest_error(disc, ball(std::sqrt(36 - 20 * 0.25 * 2 / 3))) < 0.15);
}

TEST_CASE("nothing changes outside a mask, whatever its lattice") {
    const Volume mask = sampled(
        lattice_round(12, odd_maps()[3]), [](Vec3 at) { return at.x > 1; }, Kind::mask, 0, SampleType::bit);
    const Field cube = cuboid(Vec3::all(5));
    for (const Affine& map : {odd_maps()[0], odd_maps()[2]}) {
        const Volume sdf = sampled(lattice_round(9, map), cube, Kind::sdf, 3);
        const Volume smoothed = smooth_sdf(sdf, {SmoothingMethod::gaussian, 2, mask}).volume;
        CHECK(largest_error(smoothed, [&](Vec3 at) { return at.x < -3 ? cube(at) : NAN; }) < 1e-3);
        CHECK(largest_error(as_mask(smoothed), [&](Vec3 at) { return at.x < 0 ? float(cube(at) < 0) : NAN; }) == 0);
        CHECK(largest_error(smoothed, [&](Vec3 at) { return at.x > 4 ? cube(at) : NAN; }) > 1);
    }
}

TEST_CASE("a solid that is smoothed away gets a warning, and leaves no band behind") {
    const auto gone = smooth_sdf(sampled(lattice_round(6, {}), ball(1.5)), {SmoothingMethod::gaussian, 3});
    check_words(gone.warning, {"smoothed away", "fewer steps"});
    CHECK(value_range(gone.volume).min == 3);
    CHECK(smooth_sdf(sampled(lattice_round(6, {}), ball(-1)), {}).warning.empty());
}

TEST_CASE("parts that are far apart are smoothed in few bricks, within a dense mask of any size") {
    const Index3 far = Index3::all(1'000'000);
    const Volume mask = sampled(
        {Box{{}, {}}.grown(3), Affine::scaled(Vec3::all(1e6))}, [](Vec3 at) { return at.x > 0; }, Kind::scalar);
    const Volume smoothed = smooth_sdf(two_balls(far), {SmoothingMethod::mean, 3, mask}).volume;
    CHECK(plan_bricks({smoothed}).size() < 500);
    CHECK(largest_error(smoothed, ball(6), Box{{}, {}}.grown(12)) < 1e-3);
    CHECK(largest_error(smoothed, ball(std::sqrt(32), to_vec3(far)), Box{far, far}.grown(12)) < 0.2);
}

} // namespace
} // namespace voxflow::test

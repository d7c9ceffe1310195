#include "plugins/volume/solids/solids.hpp"
#include "volume/solids/redistancing/resample_sdf.hpp"

namespace voxflow::test {
namespace {

using namespace plugins::volume;

/// Returns the lattice of a map that covers a volume.
Lattice covering(const Volume& volume, const Affine& map) { return {bounds_on(map, volume.lattice()), map}; }

TEST_CASE("a resampled sdf has three of its new voxels of true band") {
    Random random(1);
    for (int round = 0; round < 16; ++round) {
        const Affine from = awkward_map(random, round);
        Affine to = awkward_map(random, 15 - round);
        for (Vec3& axis : to.axes) axis = axis * std::array{0.6, 1.0, 1.7, 4.0, 11.0}[std::size_t(round % 5)];
        const double voxel = voxel_size_of({{}, from});
        const Volume ball = ball_on(from, {}, 8, 3 * voxel);
        const Volume result = resampled(ball, covering(ball, to), Interpolation::linear);
        CAPTURE(round);
        CHECK(result.background() == Approx(3 * voxel_size_of(result.lattice())));
        CHECK(error_of_sdf(result, [](Vec3 point) { return length(point) - 8; }) < 0.2 * voxel);
    }
}

TEST_CASE("a band that was asked to be narrow or wide stays so") {
    const auto band_after = [](double band, double voxel_size) {
        const Volume ball = ball_on({}, {}, 6, band);
        return band_on(covering(ball, Affine::scaled(Vec3::all(voxel_size))), ball);
    };
    CHECK(band_after(2, 4) == 8);
    CHECK(band_after(2, 0.5) == 1);
    CHECK(band_after(10, 0.5) == 10);
    CHECK(band_after(10, 5) == 15);
}

TEST_CASE("an image stays flat, and its band widens in its plane") {
    const Volume ball = ball_on({}, {}, 10, 3);
    const Volume disc = rebounded(ball, ball.bounds() & Box{{-99, -99, 0}, {99, 99, 0}}, 3);
    const Volume result = resampled(disc, covering(disc, Affine::scaled({3, 3, 1})), Interpolation::linear);
    CHECK(result.bounds().size().z == 1);
    CHECK(result.background() == 9);
    CHECK(error_of_sdf(result, [](Vec3 point) { return length(point) - 10; }) < 0.2);
}

} // namespace
} // namespace voxflow::test

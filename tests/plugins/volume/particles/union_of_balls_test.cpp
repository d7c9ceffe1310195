#include "support/support.hpp"
#include "volume/particles/union_of_balls.hpp"

namespace voxflow::test {
namespace {

using namespace plugins::volume;

double least_distance(const std::vector<Ball>& balls, Index3 voxel) {
    double least = INFINITY;
    for (const Ball& ball : balls) least = std::min(least, length(to_vec3(voxel) - ball.centre) - ball.radius);
    return least;
}

TEST_CASE("outside the union and at its surface the distances are the least to any ball, however they are read") {
    Random random(2);
    for (int round = 0; round < 8; ++round) {
        CAPTURE(round);
        std::vector<Ball> balls;
        for (int count = round % 2 == 0 ? 5 : 120; count > 0; --count)
            balls.push_back({random_vector(random) * 18, 0.3 + random.uniform() * (round % 2 == 0 ? 14 : 3)});
        const double band = round % 3 == 0 ? 1.5 : 3;
        const Volume sdf = union_of_balls(balls, {.voxel_size = 0.5, .band_voxels = band});
        const Block all = sdf.read(sdf.bounds().grown(1));
        double worst = 0, shallowest = 0;
        for_each_voxel(all.box(), [&](Index3 voxel) {
            const double least = least_distance(balls, voxel),
                         error = 2 * all.at(voxel) - std::clamp(least, -band, band);
            if (least > 0) worst = std::max(worst, std::abs(error));
            shallowest = std::max(shallowest, error);
        });
        CHECK(worst < 1e-5);
        CHECK(shallowest < 1e-5);
        on_each_simd_path([&] {
            const Box part = random_box(random, {30, 30, 30}) & sdf.bounds();
            if (!part.empty()) CHECK(same_samples(sdf.read(part), all.reframed(part)));
        });
    }
}

TEST_CASE("a lone ball has its exact distances inside too, and a tile at its heart") {
    const std::vector<Ball> ball{{{0.3, -0.2, 0.1}, 21.4}};
    const Volume sdf = union_of_balls(ball, {});
    const Block all = sdf.read(sdf.bounds());
    double worst = 0;
    for_each_voxel(all.box(), [&](Index3 voxel) {
        worst = std::max(worst, std::abs(all.at(voxel) - std::clamp(least_distance(ball, voxel), -3.0, 3.0)));
    });
    CHECK(worst < 0.05);
    CHECK(sdf.uniform(Box{{}, {}}.grown(8)) == -3);
}

TEST_CASE("within a liquid of small balls the depth is that below its surface") {
    std::vector<Ball> balls;
    for_each_voxel(Box{{-30, -30, -30}, {30, 30, 0}}, [&](Index3 at) { balls.push_back({to_vec3(at) * 0.5, 1.3}); });
    for (const double band : {3.0, 6.0}) {
        const Volume sdf = union_of_balls(balls, {.band_voxels = band});
        CHECK(sdf.background() == band);
        for (int z = -7; z < 8; ++z)
            CHECK(std::abs(sdf.read({{0, 0, z}, {0, 0, z}}).at({0, 0, z}) - std::clamp(z - 1.3, -band, band)) < 0.15);
    }
}

TEST_CASE("the space between balls that are far apart is a tile") {
    const Volume sdf = union_of_balls({{Vec3::all(0), 2}, {Vec3::all(1e6), 2}}, {});
    CHECK(sdf.uniform({Index3::all(10), Index3::all(999990)}) == 3);
    CHECK(sdf.read({Index3::all(1000000), Index3::all(1000000)}).at(Index3::all(1000000)) == doctest::Approx(-2));
}

} // namespace
} // namespace voxflow::test

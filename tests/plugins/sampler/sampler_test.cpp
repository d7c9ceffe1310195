#include "sampler/sampler.hpp"
#include "support/support.hpp"

namespace voxflow::test {
namespace {

using namespace plugins::sampler;

TEST_CASE("both methods give as many points as asked, all inside, the same each time") {
    Random random(3);
    for (int round = 0; round < 12; ++round) {
        const MeshData mesh = round % 4 == 1 ? inside_out(random_solid(random, round)) : random_solid(random, round);
        const InsideTest solid(mesh);
        for (const auto sample : {sample_uniform, sample_rays}) {
            const auto points = sample(solid, {700, 5}).points;
            REQUIRE(points.size() == 700);
            CHECK(std::ranges::all_of(points, [&](Vec3 point) { return solid.contains(point); }));
            CHECK(sample(solid, {9, 5}).points == std::vector(points.begin(), points.begin() + 9));
            CHECK(sample(solid, {1, 6}).points[0] != points[0]);
        }
    }
}

TEST_CASE("no inside is an error") {
    MeshData sheet;
    sheet.points = {{0, 0, 0}, {1, 0.3, 1}, {0.1, 1, 1}};
    for (const auto& corners : {std::vector<VertexIndex>{}, {0, 1, 2}, {0, 1, 2, 2, 1, 0}}) {
        sheet.corners = corners;
        for (const auto sample : {sample_uniform, sample_rays})
            check_words(error_of([&] { sample(InsideTest(sheet), {5}); }), {"no inside"});
    }
    check_words(error_of([] { sample_surface({}, {5}); }), {"no area"});
}

} // namespace
} // namespace voxflow::test

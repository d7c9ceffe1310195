#include "distances/parts/voronoi.hpp"
#include "support/support.hpp"

#include <algorithm>
#include <limits>

namespace voxflow::test {
namespace {

using plugins::distances::parts::voronoi;

TEST_CASE("Voronoi cells agree with a look at every point") {
    Random random(3);
    for (int round = 0; round < 60; ++round) {
        INFO("round ", round);
        const Box box = random_box(random, round % 4 == 0 ? Index3{150, 40, 1} : Index3{40, 24, 24});
        Affine map = Affine::scaled({0.5, -0.75, 2}, Vec3::all(round % 5 == 0 ? 1e9 : 0));
        if (round % 3 == 0) map.axes = {random_vector(random), random_vector(random), random_vector(random)};
        // Points at the centres of voxels tie for many voxels, and some of them coincide.
        std::vector<Vec3> points(std::size_t(between(random, 1, round % 2 == 0 ? 8 : 200)));
        const double spread = round % 7 == 0 ? 3 : 30;
        for (Vec3& point : points) {
            const Vec3 index = to_vec3(box.min) + random_vector(random) * spread;
            point = map.to_world(round % 5 < 3 ? Vec3{std::round(index.x), std::round(index.y), std::round(index.z)}
                                               : index);
        }
        const Block mask = random_mask(random, box, std::array{0.01, 0.5, 1.0}[std::size_t(between(random, 0, 2))]);
        const Block expected = block_of(box, SampleType::uint32, [&](Index3 voxel) {
            const Vec3 centre = map.to_world(to_vec3(voxel));
            const auto nearest =
                std::ranges::min_element(points, {}, [&](Vec3 point) { return dot(centre - point, centre - point); });
            return mask.at(voxel) * double(nearest - points.begin() + 1);
        });
        CHECK(same_samples(voronoi(volume_of(mask, {16, 8, 8}, false, map), points).read(box), expected));
        CHECK(same_samples(voronoi(leaves_of(mask, Index3::all(32), map), points).read_leaves(box).block(), expected));
    }
}

TEST_CASE("a tile within one Voronoi cell stays a tile") {
    const Box bounds = Box::of_size(Index3::all(1'000'000)), solid = Box::of_size(Index3::all(100'000));
    const Volume labels = voronoi(boxes_in(bounds, {solid}), std::vector{Vec3::all(900'000), Vec3::all(5)});
    CHECK(labels.uniform(solid) == 2);
    CHECK(labels.uniform({Index3::all(200'000), bounds.max}) == 0);
}

TEST_CASE("without points there are no Voronoi cells, and a point that is nowhere is refused") {
    const Box box = Box::of_size({3, 3, 3});
    const Volume mask = Volume::resident(Block::filled(box, SampleType::bit, 1), Kind::mask);
    CHECK(voronoi(mask, {}).read(box).uniform() == 0);
    const std::vector points{Vec3{}, Vec3{0, std::numeric_limits<double>::quiet_NaN(), 0}};
    check_words(error_of([&] { voronoi(mask, points); }), {"point 2", "nan"});
}

} // namespace
} // namespace voxflow::test

#include "labels/corners.hpp"
#include "support/support.hpp"

#include <voxflow/volume/box.hpp>

namespace voxflow::test {
namespace {

using namespace plugins::labels;

TEST_CASE("the greatest distance is that of the furthest pair") {
    Random random(4);
    for (int round = 0; round < 60; ++round) {
        std::vector<Vec3> points(std::size_t(round * round / 6));
        // On a sphere nearly every point has a partner that is nearly the furthest.
        for (Vec3& point : points) point = round % 2 == 0 ? random_vector(random) : normalized(random_vector(random));
        double longest = 0;
        for (const Vec3 one : points)
            for (const Vec3 other : points) longest = std::max(longest, length(one - other));
        CHECK(greatest_distance(points) == longest);
    }
}

TEST_CASE("corners that are thinned out still reach furthest in every direction") {
    Random random(5);
    std::vector<Index3> all;
    Corners corners;
    for_each_voxel(Box{{}, {}}.grown(20), [&](Index3 voxel) {
        if (length(to_vec3(voxel)) > 20 || random.uniform() < 0.7) return;
        all.push_back(voxel);
        corners.add(voxel);
    });
    corners.thin_out();
    CHECK(corners.voxels().size() < all.size() / 10);
    for (int round = 0; round < 300; ++round) {
        const auto reach = [direction = random_vector(random)](Index3 voxel) { return dot(direction, to_vec3(voxel)); };
        CHECK(std::ranges::max(corners.voxels(), {}, reach) == std::ranges::max(all, {}, reach));
    }
}

} // namespace
} // namespace voxflow::test

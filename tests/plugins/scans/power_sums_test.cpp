#include "scans/power_sums.hpp"
#include "support/support.hpp"

namespace voxflow::test {
namespace {

using namespace plugins::scans;

TEST_CASE("the power sums of whole boxes add up to those of their voxels") {
    Random random(1);
    for (int round = 0; round < 10; ++round) {
        const std::array boxes{random_box(random, {6, 4, 2}), random_box(random, {3, 1, 9})};
        PowerSums sums;
        for (const Box& box : boxes) sums.add(PowerSums::of_whole(box, 12, 3));
        REQUIRE(sums.box() == (boxes[0] | boxes[1]));
        double worst = 0;
        for (const Index3 powers : terms_up_to(12)) {
            double sum = 0;
            for (const Box& box : boxes)
                for_each_voxel(box, [&](Index3 voxel) {
                    double term = 3;
                    for (int axis = 0; axis < 3; ++axis)
                        term *= std::pow(coordinate_in(sums.box(), axis, voxel[axis]), powers[axis]);
                    sum += term;
                });
            worst = std::max(worst, std::abs(sum - double(sums[powers])));
        }
        CHECK(worst < 1e-11);
    }
}

} // namespace
} // namespace voxflow::test

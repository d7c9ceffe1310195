#include "support/support.hpp"

#include <voxflow/volume/brick_plan.hpp>

namespace voxflow::test {
namespace {

TEST_CASE("slabs follow one another in a file") {
    const Box bounds = Box::of_size({7, 5, 3}, {-3, 2, -1});
    std::vector<Index3> expected;
    for_each_voxel(bounds, [&](Index3 voxel) { expected.push_back(voxel); });
    for (int voxels = 1; voxels < 120; ++voxels) {
        const BrickPlan plan = BrickPlan::in_file_order(bounds, voxels);
        std::vector<Index3> found;
        for (std::size_t index = 0; index < plan.size(); ++index)
            for_each_voxel(plan[index].box, [&](Index3 voxel) { found.push_back(voxel); });
        CHECK(found == expected);
    }
}

} // namespace
} // namespace voxflow::test

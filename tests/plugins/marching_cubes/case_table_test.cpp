#include "marching_cubes/case_table.hpp"
#include "marching_cubes/marching_cubes.hpp"
#include "support/support.hpp"

namespace voxflow::test {
namespace {

using namespace plugins::marching_cubes;

TEST_CASE("every pair of neighbouring cells is closed") {
    for (int axis = 0; axis < 3; ++axis) {
        Index3 size = Index3::all(2);
        size[axis] = 3;
        for (int pattern = 1; pattern < 1 << 12; ++pattern) {
            int bit = 0;
            const Block mask =
                block_of(Box::of_size(size), SampleType::bit, [&](Index3) { return pattern >> bit++ & 1; });
            const Mesh mesh = marching_cubes(Volume::resident(mask, Kind::mask), {0.5});
            REQUIRE(pairs_up(mesh.whole()));
            REQUIRE(volume_in(mesh.whole()) > 0);
        }
    }
    CHECK(case_table()[0b10000001].triangles == 2);
}

} // namespace
} // namespace voxflow::test

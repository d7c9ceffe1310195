#include "preview/snapshot/section.hpp"
#include "support/support.hpp"

namespace voxflow::test {
namespace {

using namespace plugins::preview;

TEST_CASE("a section has the voxels of its slice, or evenly spread ones") {
    const auto value = [](Index3 voxel) { return voxel.x + 1000 * voxel.y + 10000 * voxel.z; };
    const Box box = Box::of_size({600, 6, 5}, {-300, -2, 7});
    const Volume volume = volume_of(block_of(box, SampleType::float32, value), {64, 4, 4});
    const auto whole = section_of(volume, 1, -1, 1000, 1000), few = section_of(volume, 2, 9, 10, 2);
    REQUIRE((whole.columns == 600 && whole.rows == 5 && few.columns == 10 && few.rows == 2));
    for (int row = 0; row < 5; ++row)
        for (int column = 0; column < 600; ++column) CHECK(whole.at(column, row) == value({column - 300, -1, row + 7}));
    for (int column = 0; column < 10; ++column) CHECK(few.at(column, 1) == value({60 * column - 270, 2, 9}));
}

} // namespace
} // namespace voxflow::test

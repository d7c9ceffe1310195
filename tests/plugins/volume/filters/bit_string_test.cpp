#include "plugins/volume/filters/samples.hpp"
#include "volume/filters/bit_string.hpp"

namespace voxflow::test {
namespace {

using namespace plugins::volume;

void check_solid_of_one_voxel(int steps, int connectivity) {
    INFO(steps, " steps to ", connectivity, " neighbours");
    const int most_moves = steps * (connectivity == 6 ? 1 : connectivity == 18 ? 2 : 3);
    const Box box = Box{{}, {}}.grown(steps + 1);
    Block seed(box.grown(steps), SampleType::bit);
    seed.fill({{}, {}}, 1);
    BitString bits(seed, Index3::all(steps));
    bits.dilate(Index3::all(steps), connectivity);
    const auto is_reached = [&](Index3 voxel) {
        const Index3 away = highest(voxel, -voxel);
        return std::max({away.x, away.y, away.z}) <= steps && away.x + away.y + away.z <= most_moves;
    };
    CHECK(largest_error(bits.to_block(box), is_reached) == 0);
}

TEST_CASE("leaps grow one voxel into the same solid as single steps do") {
    on_each_simd_path([] {
        for (const int connectivity : {6, 18, 26})
            for (const int steps : {1, 2, 3, 4, 5, 6, 9, 13, 19, 28, 32}) check_solid_of_one_voxel(steps, connectivity);
    });
}

} // namespace
} // namespace voxflow::test

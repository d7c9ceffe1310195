#include "level_sets/cells.hpp"
#include "support/support.hpp"

namespace voxflow::test {
namespace {

TEST_CASE("any_within agrees with a look at each cell") {
    Random random(2);
    const auto random_cell = [&] {
        return Index3{between(random, -5, 5), between(random, -5, 5), between(random, -5, 5)};
    };
    plugins::level_sets::CellSet cells;
    for (int count = 0; count < 40; ++count) cells.insert(random_cell());
    for (int round = 0; round < 500; ++round) {
        const Index3 one = random_cell(), other = random_cell();
        const Box box{lowest(one, other), highest(one, other)};
        CHECK(plugins::level_sets::any_within(cells, box) ==
              std::ranges::any_of(cells, [&](Index3 cell) { return box.contains(cell); }));
    }
}

} // namespace
} // namespace voxflow::test

#include "support/support.hpp"

namespace voxflow::test {
namespace {

TEST_CASE("the halves of a box cover it once, and the second is the larger") {
    Random random(1);
    for (int round = 0; round < 300; ++round) {
        const Box box = random_box(random, {9, 9, 9});
        const int axis = round % 3;
        const auto [first, second] = box.halves(axis);
        CHECK((first | second) == box);
        CHECK((first & second).empty());
        CHECK(first.count() + second.count() == box.count());
        CHECK(second.size()[axis] == (box.size()[axis] + 1) / 2);
    }
}

} // namespace
} // namespace voxflow::test

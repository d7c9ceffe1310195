#include "mesh/box_tree.hpp"
#include "support/support.hpp"

namespace voxflow::test {
namespace {

using namespace plugins::mesh;

TEST_CASE("the tree finds the box that a search of all boxes finds") {
    Random random(1);
    std::vector<Extent> boxes(300);
    for (Extent& box : boxes) {
        const Vec3 centre = random_vector(random), reach = Vec3::all(2 * random.uniform());
        box = {centre - reach, centre + reach};
    }
    const BoxTree tree(boxes);
    for (std::size_t limit = 0; limit < boxes.size(); ++limit) {
        std::optional<std::size_t> last;
        for (std::size_t number = 0; number < limit; ++number)
            if (holds(boxes[number], boxes[limit])) last = number;
        CHECK(tree.last_holder(boxes[limit], limit) == last);
    }
}

} // namespace
} // namespace voxflow::test

#include "support/support.hpp"
#include "volume/solids/box_tree.hpp"

namespace voxflow::test {
namespace {

using namespace plugins::volume;

TEST_CASE("a tree of boxes finds those that overlap another") {
    Random random(1);
    for (const std::size_t count : {0U, 1U, 2U, 300U}) {
        std::vector<BoxTree::Item> items;
        // Some boxes are there twice.
        while (items.size() < count)
            items.push_back({items.size() % 7 == 1 ? items.back().box : random_box(random, {9, 5, 5}), items.size()});
        const BoxTree tree(items);
        for (int round = 0; round < 40; ++round) {
            const Box box = random_box(random, {30, 9, 9});
            std::vector<std::size_t> expected, found;
            for (const BoxTree::Item& item : items)
                if (!(item.box & box).empty()) expected.push_back(item.number);
            tree.for_each_overlapping(box, [&](const BoxTree::Item& item) { found.push_back(item.number); });
            std::ranges::sort(found);
            CHECK(found == expected);
            CHECK(tree.overlaps(box) == !expected.empty());
        }
    }
}

} // namespace
} // namespace voxflow::test

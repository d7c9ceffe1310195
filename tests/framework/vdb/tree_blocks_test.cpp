#include "support/support.hpp"

#include <voxflow/vdb/tree_blocks.hpp>

#include <numeric>

namespace voxflow::test {
namespace {

/// This tree has a root tile at negative x and one upper node at the origin. Each of its nodes has a child in slot 1,
/// so its only leaf starts at z = 136. The voxels of the leaf hold their own numbers.
struct SmallTree {
    using Sample = std::int64_t;

    struct Node {
        Sample value;

        static bool has_child(unsigned slot) { return slot == 1; }
        Sample tile(unsigned /*slot*/) const { return value; }
        Node lower(unsigned /*slot*/) const { return {value + 1}; }
        static unsigned leaf(unsigned slot, unsigned /*last_slot*/) { return slot; }
    };

    std::vector<RootEntry<Sample, Node>> entries{{{-upper_side, 0, 0}, std::nullopt, -1}, {{0, 0, 0}, Node{1000}}};

    static Sample background() { return -1; }
    const auto& root_entries() const { return entries; }
    static Node upper(Node node) { return node; }
    static auto leaf_loader() {
        return [samples = std::array<Sample, 512>()](unsigned /*leaf*/) mutable {
            std::iota(samples.begin(), samples.end(), 0);
            return samples.data();
        };
    }
};

TEST_CASE("a block holds the leaves, tiles and background of a tree") {
    const auto expected = [](Index3 at) {
        if (at.x < 0 || at.y < 0) return -1;
        if (Box::of_size({8, 8, 8}, {0, 0, 136}).contains(at)) return at.x * 64 + at.y * 8 + at.z - 136;
        return at.z >= 128 ? 1001 : 1000;
    };
    for (const Box& box : {Box{{-3, -2, 120}, {11, 9, 150}}, Box{{2, 3, 137}, {6, 4, 141}}})
        CHECK(same_samples(read_tree(SmallTree(), box), block_of(box, SampleType::int64, expected)));
}

TEST_CASE("a box of a tree is uniform where its tiles and the background agree") {
    const SmallTree tree;
    CHECK(uniform_in_tree(tree, {{-9000, -9, 0}, {-1, 9, 9}}) == -1);
    CHECK(read_tree(tree, {{0, 0, 0}, {500, 9, 9}}).uniform() == 1000);
    CHECK(!uniform_in_tree(tree, {{-1, 0, 0}, {0, 0, 0}}));
    CHECK(!uniform_in_tree(tree, {{0, -1, 0}, {0, 0, 0}}));
    CHECK(!uniform_in_tree(tree, {{0, 0, 136}, {0, 0, 136}}));
}

TEST_CASE("a tile keeps an integer that a double cannot hold") {
    SmallTree tree;
    tree.entries[0].tile = (std::int64_t{1} << 53) + 1;
    const Box box{{-4, 0, 0}, {-1, 1, 1}};
    CHECK(!uniform_in_tree(tree, box));
    CHECK(read_tree(tree, box).row<std::int64_t>(1, 1).back() == tree.entries[0].tile);
}

} // namespace
} // namespace voxflow::test

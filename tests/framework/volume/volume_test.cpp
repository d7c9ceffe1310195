#include "framework/volume/samples.hpp"

#include <voxflow/volume/bricks.hpp>
#include <voxflow/volume/leaves.hpp>

namespace voxflow::test {
namespace {

TEST_CASE("reading past the bounds follows the edge rule") {
    Random random(2);
    for (const SampleType type : all_types())
        for (int round = 0; round < 20; ++round) {
            Block block =
                block_of(random_box(random, {150, 6, 6}), type, [&](Index3) { return between(random, 0, 2); });
            if (round % 5 == 0) block = Block::filled(block.box(), type, 1);
            const Box bounds = block.box(), box = random_box(random, {150, 12, 12});
            const Volume volume = Volume::resident(block, type == SampleType::bit ? Kind::mask : Kind::scalar);
            CHECK(same_samples(volume.read(box),
                               block_of(box, type, [&](Index3 at) { return bounds.contains(at) ? block.at(at) : 0; })));
            CHECK(same_samples(volume.read(box, EdgeRule::repeat), block_of(box, type, [&](Index3 at) {
                                   return block.at(lowest(highest(at, bounds.min), bounds.max));
                               })));
        }
}

TEST_CASE("a box that reaches past the bounds has a uniform value only if reading it gives that value throughout") {
    Random random(4);
    int answers = 0;
    for (int round = 0; round < 400; ++round) {
        const Box bounds = random_box(random, {90, 12, 12}), box = random_box(random, {40, 9, 9});
        const Volume volume = boxes_in(bounds, {round % 2 == 0 ? bounds : random_box(random, {40, 9, 9})});
        const auto check = [&](std::optional<double> value, const Block& read) {
            if (!value) return;
            ++answers;
            CHECK(same_samples(read, Block::filled(box, SampleType::bit, *value)));
        };
        for (const EdgeRule edge : {EdgeRule::background, EdgeRule::repeat})
            check(volume.uniform_value(box, edge), volume.read(box, edge));
        check(volume.uniform_value(box, 1.0), volume.read(box & bounds).reframed(box, 1));
    }
    CHECK(answers > 400);
}

TEST_CASE("a line or an image is not cut into bricks that hold next to nothing") {
    const auto zeros = [](const Box& box) { return Block::filled(box, SampleType::uint8, 0); };
    for (const Index3 size :
         {Index3{1 << 24, 1, 1}, {1, 1 << 24, 1}, {1, 1, 1 << 24}, {1, 4096, 4096}, {4, 4, 1 << 20}}) {
        const Volume thin = Volume::recipe({Box::of_size(size)}, Kind::scalar, SampleType::uint8, zeros);
        CHECK(plan_bricks({thin}).size() <= 256);
        // The cache relies on a shape that is stretched only once.
        const Volume again = Volume::recipe(thin.lattice(), Kind::scalar, SampleType::uint8, zeros, thin.options());
        CHECK(again.brick_shape() == thin.brick_shape());
    }
}

TEST_CASE("a source with both recipes is asked for the kind of block that is read") {
    // The two disagree, so that the samples tell which was called.
    const BothRecipes recipes{[](const Box& box) { return SparseBlock(box, SampleType::uint8, 1); },
                              [](const Box& box) { return Block::filled(box, SampleType::uint8, 2); }};
    const Box box = Box::of_size({9, 9, 9});
    const Volume volume = Volume::leaf_recipe({box}, Kind::scalar, SampleType::uint8, recipes);
    CHECK(volume.read_leaves(box).uniform() == 1);
    CHECK(volume.read(box).uniform() == 2);
}

} // namespace
} // namespace voxflow::test

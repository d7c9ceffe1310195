#include "support/support.hpp"

#include <voxflow/volume/bricks.hpp>
#include <voxflow/volume/formula.hpp>
#include <voxflow/volume/masks.hpp>
#include <voxflow/volume/resample.hpp>

#include <atomic>

namespace voxflow::test {
namespace {

Block box_sums(const Box& box, const Block& samples) {
    return block_of(box, SampleType::int32, [&](Index3 voxel) {
        double sum = 0;
        for_each_voxel(Box{voxel, voxel}.grown(1), [&](Index3 near) { sum += samples.at(near); });
        return sum;
    });
}

TEST_CASE("bricks cover the bounds once, and a local operator does not notice them") {
    Random random(1);
    for (int round = 0; round < 60; ++round) {
        const Block mask = random_mask(random, random_box(random, {80, 12, 12}), round % 3 * 0.5);
        const Box bounds = mask.box();
        const Halo halo{1, round % 4 < 2 ? EdgeRule::repeat : EdgeRule::background};
        const Volume volume = volume_of(mask, random_box(random, {20, 5, 5}).size(), round % 2 == 0);
        const Volume sums = map_bricks(
            {volume}, {.kind = Kind::labels, .type = SampleType::uint32, .halo = halo, .position_independent = true},
            [](const Box& box, std::span<const Block> in) { return box_sums(box, in[0]); });
        Block joined(bounds, SampleType::uint32);
        std::int64_t voxels = 0;
        for_each_brick(sums, [&](const Block& block) {
            joined.paste(block);
            voxels += block.box().count();
        });
        CHECK(voxels == bounds.count());
        CHECK(same_samples(joined,
                           box_sums(bounds, volume.read(bounds.grown(1), halo.edge)).converted(SampleType::uint32)));

        const BrickPlan plan = plan_bricks({volume});
        const Box probe = random_box(random, {30, 9, 9});
        voxels = 0;
        for (const Brick& brick : plan.overlapping(probe)) voxels += (plan[brick.index].box & probe).count();
        CHECK(voxels == (probe & bounds).count());
    }
}

TEST_CASE("a wide halo does not multiply what is read from thin bricks") {
    const Box bounds = Box::of_size({1024, 256, 256});
    std::atomic<std::int64_t> read = 0;
    const auto make = [&](const Box& box) {
        read += box.count();
        return Block::filled(box, SampleType::bit, 1);
    };
    const Volume thin = Volume::recipe({bounds}, Kind::mask, SampleType::bit, make, {{1024, 8, 8}});
    const Volume same = map_bricks({thin}, {.kind = Kind::mask, .halo = {30}},
                                   [](const Box& box, std::span<const Block> in) { return in[0].reframed(box); });
    for_each_brick(same, [](const Block&) {});
    CHECK(read < 3 * bounds.count());
}

TEST_CASE("a map does not cut the map before it into slices that are mostly halo") {
    const Box bounds = Box::of_size({512, 128, 128});
    std::atomic<std::int64_t> read = 0, largest = 0;
    const auto make = [&](const Box& box) {
        read += box.count();
        largest = std::max(largest.load(), box.count());
        return Block::filled(box, SampleType::float32, 1);
    };
    const Volume file =
        Volume::recipe({bounds}, Kind::scalar, SampleType::float32, make, {.brick_shape = {512, 64, 64}, .margin = {}});
    const auto inner = [](const Box& box, std::span<const Block> in) { return in[0].reframed(box); };
    for_each_brick(as_mask(file), [](const Block&) {});
    CHECK(largest < 512 * 64 * 4);
    const Volume filtered = map_bricks({file}, {.halo = {8, EdgeRule::repeat}}, inner);
    for (const Volume& last : {filtered, map_bricks({filtered}, {}, inner), rebounded(filtered, bounds.grown(-1), 0),
                               from_formula("2 * a", {bounds}, {filtered}, {})}) {
        read = 0;
        for_each_brick(as_mask(last), [](const Block&) {});
        CHECK(read < 1.6 * double(bounds.count()));
    }
}

TEST_CASE("empty space costs nothing, and too much full space is refused") {
    const Box huge = Box::of_size(Index3::all(1000000), Index3::all(-500000));
    const Volume volume =
        boxes_in(huge, {Box::of_size({3, 3, 3}, huge.min), Box::of_size({2, 2, 2}, {9000, -70, 400000})});
    std::int64_t on = 0, bricks = 0;
    reduce_bricks(
        {volume}, {}, [](const Box&, std::span<const Block> in) { return count_on(in[0]); },
        [&](std::int64_t part) {
            on += part;
            ++bricks;
        });
    CHECK(on == 35);
    CHECK(bricks < 200);
    check_words(error_of([&] { BrickPlan(huge, {64, 64, 64}); }), {"limit"});
}

} // namespace
} // namespace voxflow::test

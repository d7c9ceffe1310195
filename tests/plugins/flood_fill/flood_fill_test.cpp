#include "flood_fill/components.hpp"
#include "flood_fill/flood_fill.hpp"
#include "plugins/flood_fill/random_masks.hpp"
#include "support/sparse_checks.hpp"

#include <voxflow/volume/masks.hpp>

namespace voxflow::test {
namespace {

using namespace plugins::flood_fill;

TEST_CASE("floods and holes agree with a breadth-first search") {
    on_random_masks([](Random& random, const Block& mask, const Volume& volume, Connectivity connectivity) {
        const Box bounds = mask.box();
        const auto parts = slow_components(inverted(mask), connectivity);
        const FilledHoles found = fill_holes(volume, connectivity);
        const Block open =
            drawn(bounds, SampleType::bit, parts, [&](std::size_t index) { return touches(parts[index], bounds, 63); });
        CHECK(same_samples(found.filled.read(bounds), inverted(open)));
        CHECK(same_samples(found.holes.read(bounds), drawn(bounds, SampleType::bit, parts, [&](std::size_t index) {
                               return open.at(parts[index][0]) == 0;
                           })));
        if (parts.empty()) return;

        const std::size_t seeded = random.bits() % parts.size();
        const FloodOptions options{.seeds = {parts[seeded].back()},
                                   .sides = Sides(random.bits() & random.bits() & 63),
                                   .connectivity = connectivity};
        CHECK(same_samples(flood_fill(volume, options).read(bounds),
                           drawn(bounds, SampleType::bit, parts, [&](std::size_t index) {
                               return index == seeded || touches(parts[index], bounds, options.sides);
                           })));
    });
}

TEST_CASE("seeds in world units, and useless ones") {
    const Block wall = block_of(Box::of_size({5, 1, 1}), SampleType::bit, [](Index3 at) { return at.x == 1; });
    const Volume volume = Volume::resident(wall, Kind::mask, Affine::scaled({-2, 1, 1}, {10, 0, 0}));
    CHECK(count_on(flood_fill(volume, {.points = {{6.9, 0.4, 0}}}).read(wall.box())) == 3);
    check_words(error_of([&] { flood_fill(volume, {.points = {{8, 0, 0}}}); }), {"seed", "[1, 0, 0] is on"});
    check_words(error_of([&] { flood_fill(volume, {.points = {{1e300, 0, 0}}}); }), {"seed", "outside"});
}

TEST_CASE("10^18 voxels of tiles are counted exactly") {
    const Box bounds = Box::of_size(Index3::all(1 << 20)), speck = Box::of_size({3, 3, 3}, {700001, 900001, 800001});
    const Volume volume = boxes_in(bounds, {Box::of_size(Index3::all(1 << 19)), speck});
    const Components air(flood_fill(volume, {.sides = side(2, true)}), {});
    REQUIRE(air.count() == 1);
    CHECK(std::get<Column::Integers>(air.table().whole()[1].values)[0] == 7 * (std::int64_t{1} << 57) - 27);
    CHECK(Components(fill_holes(volume).filled, {}).count() == 2);
}

TEST_CASE("a mask with leaves gives the same holes and labels, in leaves") {
    Random random(2);
    for (int round = 0; round < 12; ++round) {
        Block mask = random_patches(random, random_box(random, {200, 90, 90}), SampleType::bit);
        if (round % 4 == 3) mask = inverted(mask);
        const auto connectivity =
            std::array{Connectivity::faces, Connectivity::edges, Connectivity::corners}[round % 3];
        const auto results_of = [&](const Volume& volume) {
            const FilledHoles found = fill_holes(volume, connectivity);
            return std::array{found.filled, found.holes, Components(volume, {connectivity, 2}).labels()};
        };
        const auto plain = results_of(volume_of(mask, {256, 64, 64})),
                   sparse = results_of(leaves_of(mask, {256, 64, 64}));
        for (std::size_t index = 0; index < plain.size(); ++index) {
            CHECK(same_samples(sparse[index].read(mask.box()), plain[index].read(mask.box())));
            CHECK(sparse[index].brick_shape() == Index3{256, 64, 64});
            check_sparse(sparse[index], random);
        }
    }
}

TEST_CASE("a speck is labelled in thin bricks, and its label takes one leaf") {
    Block mask(Box::of_size({256, 64, 64}), SampleType::bit);
    mask.fill(Box::of_size({3, 3, 3}, {41, 41, 41}), 1);
    const Volume volume = leaves_of(mask, {256, 64, 64});
    CHECK(Segmentation(volume, Phase::off, Connectivity::faces)
              .plan()
              .overlapping({{42, 42, 42}, {42, 42, 42}})
              .at(0)
              .box.size() == Index3{64, 16, 16});
    CHECK(bytes_in_leaves(Components(volume, {}).labels()) < 16 << 10);
}

} // namespace
} // namespace voxflow::test

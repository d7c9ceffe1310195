#include "flood_fill/flood_fill.hpp"
#include "plugins/flood_fill/random_masks.hpp"

#include <voxflow/volume/masks.hpp>

namespace voxflow::test {
namespace {

using namespace plugins::flood_fill;

TEST_CASE("a flood from a mask reaches the parts that hold one of its voxels") {
    on_random_masks([](Random& random, const Block& mask, const Volume& volume, Connectivity connectivity) {
        const Box bounds = mask.box();
        const Phase phase = between(random, 0, 1) == 0 ? Phase::on : Phase::off;
        const auto parts = slow_components(phase == Phase::on ? mask : inverted(mask), connectivity);
        const Block seeds =
            block_of(bounds.grown(1), SampleType::uint8, [&](Index3) { return between(random, 0, 150) == 0; });
        const Block expected = drawn(bounds, SampleType::bit, parts, [&](std::size_t index) {
            return std::ranges::any_of(parts[index], [&](Index3 voxel) { return seeds.at(voxel) != 0; });
        });
        bool warned = false;
        const FloodOptions options{.through = phase,
                                   .connectivity = connectivity,
                                   .from = volume_of(seeds, {32, 4, 4}, true),
                                   .warn = [&](const std::string&) { warned = true; }};
        CHECK(same_samples(flood_fill(volume, options).read(bounds), expected));
        CHECK(warned == (count_on(expected) == 0));
    });
}

TEST_CASE("one seed is found within a huge tile") {
    const Box bounds = Box::of_size(Index3::all(1 << 20)), cube = Box::of_size(Index3::all(1 << 19));
    const Volume mask = boxes_in(bounds, {cube, {bounds.max, bounds.max}});
    const Volume seed = boxes_in(bounds, {Box::of_size({1, 1, 1}, {70001, 90001, 80001})});
    const Volume reached = flood_fill(mask, {.through = Phase::on, .from = seed});
    CHECK(reached.uniform(cube) == 1);
    CHECK(reached.read({bounds.max, bounds.max}).at(bounds.max) == 0);
}

} // namespace
} // namespace voxflow::test

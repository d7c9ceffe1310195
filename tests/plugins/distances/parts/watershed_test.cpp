#include "distances/parts/watershed.hpp"
#include "plugins/distances/parts/slow_flood.hpp"

#include <limits>

namespace voxflow::test {
namespace {

using plugins::distances::parts::watershed;

constexpr double wall = std::numeric_limits<double>::quiet_NaN();

/// Floods a line of voxels.
std::vector<double> flooded_line(const std::vector<double>& heights, const std::vector<double>& markers,
                                 SampleType type = SampleType::float32) {
    const Box box = Box::of_size({int(heights.size()), 1, 1}, {-2, 0, 0});
    const auto line = [&](const std::vector<double>& values) {
        const Block block = block_of(box, type, [&](Index3 voxel) { return values[std::size_t(voxel.x + 2)]; });
        return Volume::resident(block, Kind::scalar);
    };
    return Numbers(watershed(line(heights), line(markers)).read(box)).values;
}

TEST_CASE("a watershed agrees with a flood from one queue") {
    constexpr std::array types{SampleType::uint8,   SampleType::float32, SampleType::int16, SampleType::int64,
                               SampleType::float64, SampleType::int8,    SampleType::uint32};
    Random random(1);
    for (int round = 0; round < 210; ++round) {
        INFO("round ", round);
        const Box box = box_of_round(random, round);
        // Few distinct heights give wide plateaus, and noise gives many basins.
        const Numbers hills = rolling_hills(random, box);
        const double relief = std::array{0, 2, 6, 100, 100}[std::size_t(round % 5)],
                     noise = between(random, 0, 2) * 0.3;
        const Block heights = block_of(box, types[std::size_t(round % 7)], [&](Index3 voxel) {
            return relief * (hills[voxel] + noise * random.uniform());
        });
        const double share =
            std::array{2.0 / double(box.count()), 0.002, 0.02, 0.6}[std::size_t(between(random, 0, 3))];
        const Block markers = block_of(box, types[std::size_t(between(random, 0, 6))],
                                       [&](Index3) { return random.uniform() < share ? between(random, -3, 100) : 0; });
        const bool is_masked = random.uniform() < 0.6;
        const Block within =
            is_masked ? random_mask(random, box, 0.4 + 0.5 * random.uniform()) : Block::filled(box, SampleType::bit, 1);

        const Volume found = watershed(volume_of(heights, {16, 8, 8}), volume_of(markers, {8, 8, 8}, true),
                                       {is_masked ? std::optional(leaves_of(within)) : std::nullopt});
        const Numbers expected = slow_flood(
            {box, [&](Index3 voxel) { return within.at(voxel) != 0 ? heights.at(voxel) : wall; }}, Numbers(markers));
        CHECK(found.type() == markers.type());
        CHECK(Numbers(found.read(box)).values == expected.values);
        const Box window = random_box(random, {30, 9, 9}) & box;
        if (!window.empty()) CHECK(same_samples(found.read_leaves(window).block(), found.read(box).reframed(window)));
    }
}

TEST_CASE("of two markers that reach a voxel over the same pass, the one that waits there first takes it") {
    // The basin beside the ridge is deeper than the slope of marker 2, but marker 1 fills it only at level 5.
    CHECK(flooded_line({0, 5, 1, 6, 3, 2}, {1, 0, 0, 0, 0, 2}) == std::vector<double>{1, 1, 1, 2, 2, 2});
}

TEST_CASE("a plateau, and a basin with two equal passes, are parted in the middle") {
    CHECK(flooded_line({0, 4, 4, 4, 4, 3}, {1, 0, 0, 0, 0, 2}) == std::vector<double>{1, 1, 1, 2, 2, 2});
    CHECK(flooded_line({0, 4, 3, 3, 3, 1, 4, 3}, {1, 0, 0, 0, 0, 0, 0, 2}) ==
          std::vector<double>{1, 1, 1, 1, 2, 2, 2, 2});
    CHECK(flooded_line({0, -0.0, 0, 0}, {1, 0, 0, 2}) == std::vector<double>{1, 1, 2, 2});
}

TEST_CASE("a flood crosses infinite heights, and stops at NaN") {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    for (const SampleType type : {SampleType::float32, SampleType::float64})
        CHECK(flooded_line({0, infinity, -infinity, wall, 0}, {7, 0, wall, 3, 0}, type) ==
              std::vector<double>{7, 7, 7, 0, 0});
}

TEST_CASE("a watershed keeps huge labels") {
    CHECK(flooded_line({0, 1, 2, 0}, {0x1p63, 0, 0, 1}, SampleType::uint64) ==
          std::vector<double>{0x1p63, 0x1p63, 1, 1});
}

TEST_CASE("a watershed within parts that are far apart costs what they hold, and warns if it has no marker") {
    const Box bounds = Box::of_size(Index3::all(1'000'000)), near{{5, 5, 5}, {40, 9, 9}};
    const Box far{Index3::all(999'000), Index3::all(999'020)};
    const Volume within = boxes_in(bounds, {near, far}), nothing = boxes_in(bounds, {});
    const Volume labels = watershed(nothing, boxes_in(bounds, {{far.min, far.min}}), {within});
    CHECK(labels.read(far).at(far.max) == 1);
    CHECK(labels.read(near).at(near.min) == 0);
    CHECK(labels.uniform({Index3::all(1000), Index3::all(900'000)}) == 0);

    std::string warning;
    watershed(nothing, nothing, {within, [&](std::string message) { warning = std::move(message); }});
    check_words(warning, {"no marker", "within"});
}

TEST_CASE("markers and a mask count where they lie in the world, whatever their indices") {
    const Box box = Box::of_size({8, 1, 1}, {3, 0, 0}), from_zero = Box::of_size(box.size());
    const Affine moved{Affine().axes, to_vec3(box.min)};
    const Volume height = Volume::resident(Block::filled(box, SampleType::float32, 0), Kind::scalar);
    const Block markers = block_of(from_zero, SampleType::uint8, [](Index3 voxel) {
        return voxel.x == 1 ? 1 : voxel.x == 6 ? 2 : 0;
    });
    const Block within = block_of(from_zero, SampleType::bit, [](Index3 voxel) { return voxel.x > 0 ? 1 : 0; });
    const Volume found = watershed(height, Volume::resident(markers, Kind::labels, moved),
                                   {Volume::resident(within, Kind::mask, moved)});
    CHECK(Numbers(found.read(box)).values == std::vector<double>{0, 1, 1, 1, 2, 2, 2, 2});
}

} // namespace
} // namespace voxflow::test

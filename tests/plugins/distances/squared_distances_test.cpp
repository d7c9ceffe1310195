#include "distances/squared_distances.hpp"

#include "plugins/distances/by_definition.hpp"

#include <voxflow/volume/masks.hpp>

namespace voxflow::test {
namespace {

using plugins::distances::DistanceOptions;
using plugins::distances::squared_distances;

void check_squares(const Block& mask, const Volume& volume, const DistanceOptions& options) {
    const Block exact =
        squares_by_definition(options.of_off ? inverted(mask) : mask, Metric::of(volume.lattice()), options.border);
    const double limit = options.limit ? double(*options.limit) : infinitely_far;
    const Block expected =
        block_of(mask.box(), SampleType::float64, [&](Index3 voxel) { return std::min(exact.at(voxel), limit); });
    on_each_simd_path([&] {
        const auto found = squared_distances(volume, options);
        REQUIRE(found.is_infinite == (value_range(expected).max == infinitely_far));
        if (found.is_infinite) return;
        CHECK(same_samples(found.volume.read(mask.box()).converted(SampleType::float64), expected));
        CHECK(double(found.greatest) == value_range(expected).max);
        CHECK(found.volume.type() == plugins::distances::least_type_for(found.greatest));
    });
}

TEST_CASE("squared distances are exact on any lattice, with any options") {
    Random random(3);
    for (int round = 0; round < 48; ++round) {
        CAPTURE(round);
        const Box box = random_box(random, round % 5 == 0 ? Index3{90, 90, 1} : Index3{50, 40, 40});
        const Block mask =
            round % 3 == 0 ? random_mask(random, box, 0.9) : random_balls(random, box, round % 7, 12, round % 2 == 0);
        DistanceOptions options{.of_off = random.uniform() < 0.3, .border = random.uniform() < 0.4};
        if (random.uniform() < 0.3) options.limit = between(random, 1, 200);
        check_squares(mask, volume_of(mask, {16, 8, 8}, round % 2 == 0, uneven_map(round / 2)), options);
    }
}

TEST_CASE("distances that reach across many pieces are exact along each axis") {
    Random random(4);
    for (int round = 0; round < 9; ++round) {
        CAPTURE(round);
        Index3 size{5, 4, 6};
        size[round % 3] = 700;
        const Box box = Box::of_size(size, {-300, -2, 30});
        const Block mask = random_balls(random, box, 2, 2, false);
        check_squares(mask, volume_of(mask, {64, 64, 64}, false, uneven_map(round / 3)), {});
    }
}

TEST_CASE("tiles end the runs of pieces, whether they are off or at the limit") {
    Random random(5);
    const Box box = Box::of_size({20, 120, 110}, {-130, -33, -3});
    const Block mask = random_balls(random, box, 3, 6, true);
    check_squares(mask, volume_of(mask, {16, 16, 16}, true), {});
    check_squares(mask, volume_of(mask, {16, 16, 16}, true), {.of_off = true, .limit = 30});
}

TEST_CASE("parts that are far apart cost what they do side by side") {
    const Box near{{10, 10, 10}, {30, 30, 30}}, far{{999'000, 999'000, 999'000}, {999'010, 999'010, 999'010}};
    const Volume mask = boxes_in({{0, 0, 0}, Index3::all(1'000'000)}, {near, far});
    const auto found = squared_distances(mask);
    CHECK(found.greatest == 11 * 11);
    CHECK(found.volume.read(far).at(far.min + Index3::all(5)) == 36);
    CHECK(found.volume.uniform({Index3::all(1000), Index3::all(900'000)}) == 0.0);
    check_words(error_of([&] { squared_distances(mask, {.of_off = true}); }), {"voxels", "crop"});
    CHECK(squared_distances(boxes_in(mask.bounds(), {}), {.of_off = true}).is_infinite);
}

} // namespace
} // namespace voxflow::test

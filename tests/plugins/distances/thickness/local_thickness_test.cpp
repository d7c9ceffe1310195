#include "distances/thickness/local_thickness.hpp"

#include "plugins/distances/by_definition.hpp"

#include <voxflow/volume/masks.hpp>

namespace voxflow::test {
namespace {

using plugins::distances::local_thickness;
using plugins::distances::ThicknessOptions;

void check_thickness(const Block& mask, const Affine& map, const ThicknessOptions& options) {
    const Volume volume = volume_of(mask, {16, 16, 16}, true, map);
    const Metric metric = Metric::of(volume.lattice());
    Block squares = squares_by_definition(mask, metric, options.border);
    if (options.faces) squares = inflow_by_definition(squares, *options.faces);
    if (value_range(squares).max < infinitely_far) squares = covers_by_definition(squares, metric);
    const Block expected = lengths_by_definition(squares, 2 * metric.unit);
    on_each_simd_path([&] { CHECK(same_samples(local_thickness(volume, options).read(mask.box()), expected)); });
}

TEST_CASE("local thickness is exact on any lattice, with or without intrusion") {
    Random random(8);
    for (int round = 0; round < 40; ++round) {
        CAPTURE(round);
        const Box box = random_box(random, round % 5 == 0 ? Index3{70, 70, 1} : Index3{36, 30, 26});
        const Block mask =
            round % 7 == 0 ? random_mask(random, box, 0.8) : random_balls(random, box, 30, 8, round % 3 != 0);
        ThicknessOptions options{.border = random.uniform() < 0.5};
        if (random.uniform() < 0.4) options.faces = random_faces(random, box);
        check_thickness(mask, uneven_map(round), options);
    }
}

TEST_CASE("large balls, which hide each other and reach across pieces, are exact too") {
    Random random(9);
    const Box box = Box::of_size({30, 32, 30}, {-20, -22, -19});
    check_thickness(random_balls(random, box, 8, 2, false), {}, {});
    const Box image = Box::of_size({170, 90, 1}, {-100, -70, 0});
    check_thickness(random_balls(random, image, 4, 3, false), {}, {});
}

TEST_CASE("a slab of n voxels is n wide, or one more if n is odd") {
    for (const int width : {6, 7}) {
        const Box slab{{0, 0, 3}, {19, 19, 2 + width}};
        const ValueRange found = value_range(local_thickness(boxes_in(Box::of_size({20, 20, 20}), {slab})).read(slab));
        CHECK(found.min == width + width % 2);
        CHECK(found.max == found.min);
    }
}

} // namespace
} // namespace voxflow::test

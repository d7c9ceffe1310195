#include "marching_cubes/marching_cubes.hpp"
#include "plugins/marching_cubes/surfaces.hpp"

namespace voxflow::test {
namespace {

using namespace plugins::marching_cubes;

TEST_CASE("a volume in leaves gives the very mesh of the same samples in rows") {
    Random random(8);
    std::size_t vertices = 0;
    for (int round = 0; round < 60; ++round) {
        CAPTURE(round);
        const SampleType type = std::array{SampleType::float32, SampleType::uint8, SampleType::bit}[round % 3];
        const Block field = random_patches(random, random_box(random, {70, 60, 50}), type);
        SurfaceOptions options{0.5, round % 5 == 0 ? Inside::below : Inside::above, round % 4 > 0, round % 2 == 0,
                               round % 7 == 0 ? 0.2 : 0};
        if (round % 6 == 1) options = in_small_chunks(options, random);
        const Volume leaves = leaves_of(field, Index3::all(round % 2 == 0 ? 32 : 64));
        const Volume rows = Volume::recipe(
            leaves.lattice(), leaves.kind(), type, [&](const Box& box) { return field.reframed(box); },
            leaves.options());
        const Mesh found = marching_cubes(leaves, options), expected = marching_cubes(rows, options);
        CHECK(found.whole().points == expected.whole().points);
        CHECK(found.whole().corners == expected.whole().corners);
        if (options.normals && found.counts().vertices > 0)
            CHECK(found.whole().attributes.at(0).values == expected.whole().attributes.at(0).values);
        vertices += found.counts().vertices;
    }
    CHECK(vertices > 10000);
}

} // namespace
} // namespace voxflow::test

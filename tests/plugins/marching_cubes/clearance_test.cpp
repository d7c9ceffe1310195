#include "marching_cubes/clearance.hpp"
#include "plugins/marching_cubes/surfaces.hpp"

namespace voxflow::test {
namespace {

using namespace plugins::marching_cubes;

std::size_t count_places_in_floats(const MeshData& mesh) {
    std::set<std::array<float, 3>> places;
    for (const Vec3 point : mesh.points) places.insert({float(point.x), float(point.y), float(point.z)});
    return places.size();
}

/// Returns samples of which most equal `level`, or miss it by one or two steps of a float.
Block nearly_tied(Random& random, float level) {
    const float above = std::nextafter(level, INFINITY), below = std::nextafter(level, -INFINITY);
    const std::array values{level, level, above, below, std::nextafter(below, -INFINITY), level - 900, level + 700};
    return block_of(random_box(random, {12, 8, 8}), SampleType::float32,
                    [&](Index3) { return values[std::size_t(between(random, 0, 6))]; });
}

TEST_CASE("no two vertices round to the same floats, with any ties, lattice and snap") {
    Random random(7);
    for (int round = 0; round < 120; ++round) {
        INFO("round ", round);
        const double size = std::array{1.0, 1e-5, 300.0}[std::size_t(round % 3)];
        Affine map = Affine::scaled(Vec3{1, 1, round % 2 == 0 ? 1.0 : -5.0} * size);
        if (round % 4 > 1)
            for (Vec3& axis : map.axes) axis += random_vector(random) * (0.3 * size);
        map.origin = random_vector(random) * (size * std::array{0.0, 100.0, 4096.0, 5e4}[std::size_t(round / 4 % 4)]);
        const double level = std::array{0.0, 0.1, 1150.0}[std::size_t(round / 16 % 3)];
        const double snap = std::array{0.0, 0.0, 1e-9, 0.05, 0.5}[std::size_t(round % 5)];
        const SurfaceOptions options{level, round % 7 < 3 ? Inside::below : Inside::above, true, false, snap};
        const Block field = nearly_tied(random, float(level));
        const Mesh mesh = marching_cubes(volume_of(field, {5, 4, 3}, false, map), options);
        CHECK(count_places_in_floats(mesh.whole()) == mesh.whole().points.size());
        CHECK(pairs_up(mesh.whole()));
        CHECK(shape_of(mesh.whole()) ==
              shape_of(marching_cubes(volume_of(field, Index3::all(500), false, map), options).whole()));
    }
}

TEST_CASE("a vertex moves only as far as floats need, and no further where they cannot tell voxels apart") {
    const Block peak =
        block_of(Box{{}, {}}.grown(1), SampleType::int16, [](Index3 at) { return at == Index3{} ? 1 : 0; });
    const auto moved_at = [&](double distance) {
        const Affine map = Affine::scaled(Vec3::all(1), Vec3::all(distance));
        return marching_cubes(volume_of(peak, Index3::all(8), false, map), {1}).extent().max.x - distance;
    };
    CHECK(moved_at(0) == 0x1p-16);
    CHECK(moved_at(1e5) > 0x1p-7);
    CHECK(moved_at(1e5) < 0.008);
    CHECK(moved_at(5e6) == 0x1p-16);
}

} // namespace
} // namespace voxflow::test

#include "level_sets/surfaces/adaptive_mesh.hpp"
#include "plugins/level_sets/scenes.hpp"

#include <voxflow/geometry/topology.hpp>

namespace voxflow::test {
namespace {

using namespace plugins::level_sets;

TEST_CASE("an adaptive mesh is closed, faces outwards and lies on the surface, on any lattice") {
    for (const Affine& map : odd_maps()) {
        const Volume sdf = sampled(lattice_round(11, map), ball(9));
        const MeshData even = adaptive_mesh(sdf, {}), merged = adaptive_mesh(sdf, {.adaptivity = 0.1});
        CHECK(even.corners.size() == 4 * even.face_count());
        CHECK(merged.face_count() < even.face_count() / 2);
        CHECK(pairs_up(even));
        CHECK(pairs_up(merged));
        CHECK(volume_in(even) == Approx(3053.6).epsilon(0.02));
        CHECK(volume_in(merged) == Approx(3053.6).epsilon(0.08));
        CHECK(std::ranges::all_of(even.points, [](Vec3 point) { return std::abs(length(point) - 9) < 0.06; }));
    }
}

TEST_CASE("an adaptive mesh is shut half a voxel beyond the bounds, and towards NaN") {
    const Lattice lattice{{{0, 0, 0}, {15, 7, 0}}};
    const auto extent_of = [&](const Field& field) {
        const MeshData mesh = adaptive_mesh(sampled(lattice, field, Kind::scalar), {{2, true}});
        CHECK(pairs_up(mesh));
        CHECK(volume_in(mesh) > 0);
        return Mesh(mesh).extent();
    };
    const Extent slab = extent_of([](Vec3) { return 2; });
    CHECK(slab.min.z == -0.5);
    CHECK(slab.max.z == 0.5);
    CHECK(extent_of([](Vec3 at) { return at.x < 5 ? 900 : NAN; }).max.x < 4.5);
    CHECK(extent_of([](Vec3 at) { return at.x < 5 ? INFINITY : -INFINITY; }).max.x > 4);
}

TEST_CASE("an adaptive mesh finds the surface between tiles") {
    const Volume mask = boxes_in(Box{{}, {}}.grown(300), {{{0, 0, 0}, {63, 31, 127}}});
    for (const double adaptivity : {0.0, 0.01}) {
        const MeshData mesh = adaptive_mesh(mask, {{0.5, true}, adaptivity});
        CHECK(is_closed(mesh));
        CHECK(volume_in(mesh) == Approx(64 * 32 * 128).epsilon(0.02));
    }
}

TEST_CASE("an adaptive mesh of noise is closed") {
    Random random(5);
    for (int round = 0; round < 30; ++round) {
        const Block mask = random_mask(random, random_box(random, {20, 20, 20}), 0.5);
        const MeshData mesh = adaptive_mesh(volume_of(mask, {16, 8, 8}, true), {{0.5, true}, round % 3 * 0.5});
        CHECK(is_closed(mesh));
    }
}

TEST_CASE("an adaptive mesh does not depend on the scale of the values, nor on the place of a part") {
    const auto faces = [](double scale, double level) {
        const Field field = [=](Vec3 at) { return level + scale * ball(9)(at); };
        const Volume volume = sampled(lattice_round(11, odd_maps()[0]), field, Kind::scalar, 0, SampleType::float64);
        return double(adaptive_mesh(volume, {{level, false}, 0.1}).face_count());
    };
    CHECK(faces(1e-9, 1000) == Approx(faces(1, 0)).epsilon(0.02));

    const Index3 far{16'000'000, 4'000'000, 0};
    const MeshData mesh = adaptive_mesh(two_balls(far), {});
    const std::size_t half = mesh.points.size() / 2;
    REQUIRE(half > 500);
    double largest = 0;
    for (std::size_t point = 0; point < half; ++point)
        largest = std::max(largest, length(mesh.points[half + point] - to_vec3(far) - mesh.points[point]));
    CHECK(largest < 1e-6);
}

} // namespace
} // namespace voxflow::test

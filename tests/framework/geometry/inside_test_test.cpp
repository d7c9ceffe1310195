#include "shapes/solids.hpp"
#include "support/support.hpp"

#include <voxflow/geometry/inside_test.hpp>
#include <voxflow/geometry/mesh_builder.hpp>

#include <numbers>

namespace voxflow::test {
namespace {

/// Returns the winding number as the sum of all triangles' solid angles.
double slow_winding(const Triangles& triangles, Vec3 point) {
    double sum = 0;
    for (std::size_t index = 0; index < triangles.size(); ++index) {
        const Vec3 a = normalized(triangles[index][0] - point), b = normalized(triangles[index][1] - point),
                   c = normalized(triangles[index][2] - point);
        sum += std::atan2(dot(a, cross(b, c)), 1 + dot(a, b) + dot(b, c) + dot(c, a));
    }
    return sum / (2 * std::numbers::pi);
}

TEST_CASE("every ray hits an edge, and many points lie on the surface") {
    Random random(1);
    for (int round = 0; round < 30; ++round) {
        const Box box = Box::of_size({4, 4, 4});
        const Block mask = block_of(box, SampleType::bit, [&](Index3) { return random.uniform() < 0.7; }),
                    padded = mask.reframed(box.grown(2));
        MeshData mesh = voxel_faces(mask);
        const Affine shear{{{{1, 0, 0}, {round % 2 * 3.0, 1, 0}, {round % 3 * 1.0, round % 2 * 2.0, 1}}},
                           Vec3::all(round % 5 == 0 ? 1e9 : 0)};
        transform_mesh(mesh, shear);
        if (round % 4 == 0) mesh = inside_out(mesh);
        const InsideTest solid(mesh);
        CHECK(solid.watertight());
        for_each_voxel({Index3::all(-1), Index3::all(9)}, [&](Index3 halves) {
            const Box round_it{Tiling{{2, 2, 2}}.cell_of(halves - Index3::all(1)), Tiling{{2, 2, 2}}.cell_of(halves)};
            bool all_on = true;
            for_each_voxel(round_it, [&](Index3 voxel) { all_on = all_on && padded.at(voxel) != 0; });
            REQUIRE(solid.contains(shear.to_world(to_vec3(halves) / 2)) == all_on);
        });
    }
}

TEST_CASE("a point one ulp from a slanted face is on its own side") {
    MeshData tetrahedron;
    tetrahedron.points = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    tetrahedron.corners = {0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3};
    const InsideTest solid(tetrahedron);
    CHECK(solid.contains({0.25, 0.25, std::nextafter(0.5, 0.0)}));
    CHECK(!solid.contains({0.25, 0.25, 0.5}));
    CHECK(!solid.contains({0.25, 0.25, std::nextafter(0.5, 1.0)}));
    CHECK(!solid.contains({NAN, 0.1, 0.1}));
}

TEST_CASE("solids, overlapping, with gaps, and of very mixed sizes, agree with the sum of solid angles") {
    Random random(2);
    for (int round = 0; round < 24; ++round) {
        MeshData mesh = random_solid(random, round);
        if (round % 4 == 1) mesh = joined(mesh, plugins::shapes::cylinder(1, {-2, -1, 0}, {2, 1, 1}, 400));
        if (round % 4 == 2) mesh = joined(mesh, plugins::shapes::box(Vec3::all(1), Vec3::all(1e5)));
        if (round % 4 == 3) {
            std::vector<bool> kept(mesh.face_count());
            for (std::size_t face = 1; face < kept.size(); ++face) kept[face] = random.uniform() < 0.85;
            mesh = with_faces(mesh, kept);
        }
        const InsideTest solid(mesh);
        CHECK(solid.warning().empty() == (round % 4 != 3));
        for (int left = 500; left > 0; --left) {
            const Vec3 point = random_vector(random) * 3;
            if (const double winding = std::abs(slow_winding(solid.triangles(), point)); std::abs(winding - 0.5) > 1e-3)
                REQUIRE(solid.contains(point) == (winding > 0.5));
        }
    }
}

} // namespace
} // namespace voxflow::test

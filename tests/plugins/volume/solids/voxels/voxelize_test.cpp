#include "plugins/volume/solids/solids.hpp"
#include "shapes/solids.hpp"
#include "volume/solids/voxels/voxelize.hpp"

#include <voxflow/volume/masks.hpp>

namespace voxflow::test {
namespace {

using namespace plugins::volume;

/// Returns the winding number in the slow and obvious way, as the sum of the solid angles.
double solid_angles(const Triangles& triangles, Vec3 point) {
    double sum = 0;
    for (std::size_t index = 0; index < triangles.size(); ++index) {
        const auto t = triangles[index];
        const Vec3 a = normalized(t[0] - point), b = normalized(t[1] - point), c = normalized(t[2] - point);
        sum += std::atan2(dot(a, cross(b, c)), 1 + dot(a, b) + dot(b, c) + dot(c, a));
    }
    return sum / (2 * std::acos(-1.0));
}

TEST_CASE("voxelize follows the winding number, of open meshes too") {
    Random random(1);
    for (int round = 0; round < 16; ++round) {
        MeshData mesh = random_solid(random, round);
        const bool open = round >= 10;
        if (open) {
            MeshData rest{.points = mesh.points};
            for (std::size_t face = 1; face < mesh.face_count(); ++face) rest.add_face(mesh.face(face));
            mesh = rest;
        }
        const auto rows = rows_of(mesh, share_of_diagonal(mesh, 23.3));
        CHECK(rows->solid().warning().empty() == !open);
        const Volume volume = voxelize(rows);
        const Block mask = volume.read(volume.bounds());
        const Triangles triangles(mesh);
        int wrong = 0;
        for_each_voxel(mask.box(), [&](Index3 voxel) {
            const Vec3 centre = volume.lattice().map.to_world(to_vec3(voxel));
            const double winding = std::abs(solid_angles(triangles, centre));
            if ((mask.at(voxel) != 0) != (winding > 0.5) && std::abs(winding - 0.5) > 0.05 &&
                distance_to(triangles, centre) > 1e-9)
                ++wrong;
        });
        CAPTURE(round);
        CHECK(wrong == 0);
        CHECK(count_on(mask) == count_on(mask.reframed(mask.box().grown(-1))));
    }
}

TEST_CASE("centres on the surface go to one side only, so neighbouring solids share none") {
    Random random(2);
    for (int round = 0; round < 8; ++round) {
        const Block mask = random_mask(random, random_box(random, {70, 9, 9}), 0.5);
        MeshData mesh = voxel_faces(mask);
        // Every corner is moved onto a voxel's centre.
        for (Vec3& point : mesh.points)
            point = Vec3{std::floor(point.x), std::floor(point.y), std::floor(point.z)} + Vec3::all(0.5);
        const Volume volume = voxelize(rows_of(mesh, 1));
        CHECK(count_on(volume.read(volume.bounds())) == count_on(mask));
    }
}

TEST_CASE("a mask's leaves and tiles agree with its rows") {
    Random random(3);
    for (int round = 0; round < 8; ++round) {
        const MeshData mesh = random_solid(random, round);
        check_sparse(voxelize(rows_of(mesh, share_of_diagonal(mesh, 90 + 50 * round))), random);
    }
    const Volume cube = voxelize(rows_of(plugins::shapes::box(Vec3::all(256), {}), 1));
    CHECK(cube.uniform(Box::of_size(Index3::all(256), Index3::all(-128))) == 1);
    CHECK(cube.uniform(Box::of_size(Index3::all(256), {128, -128, -128})) == 0);
}

TEST_CASE("a floor and a roof enclose rows that meet no face") {
    MeshData house{.points = {{0, 0, 62}, {0, 130, 62}, {130, 130, 62}, {130, 0, 62}}, .corners = {0, 1, 2, 0, 2, 3}};
    MeshData roof = inside_out(house);
    for (Vec3& point : roof.points) point.z = 130;
    const auto rows = rows_of(joined(house, roof), 1);
    CHECK(rows->is_on({65, 65, 100}));
    CHECK(!rows->is_on({5, 5, 100}));
}

TEST_CASE("parts a million voxels apart have the voxels and the bundles of one each, closed or open") {
    for (const bool open : {false, true})
        for (const Vec3 shift : {Vec3::all(1 << 20), Vec3{-(1 << 23), 0, 0}}) {
            MeshData part = plugins::shapes::box({20, 30, 40}, {0.25, 0.25, 0.25});
            if (open) {
                MeshData rest{.points = part.points};
                for (std::size_t face = 1; face < part.face_count(); ++face) rest.add_face(part.face(face));
                part = rest;
            }
            const auto one = rows_of(part, 1), both = rows_of(with_copy(part, shift), 1);
            CHECK(both->bundles().count() <= 2 * one->bundles().count() + (open ? 32 : 0));
            std::int64_t on = 0;
            for_each_brick(voxelize(both), [&](const Block& block) { on += count_on(block); });
            CHECK(on == 2 * count_on(one->paint(one->solid().lattice().bounds)));
        }
}

} // namespace
} // namespace voxflow::test

#include "plugins/volume/solids/solids.hpp"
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

} // namespace
} // namespace voxflow::test

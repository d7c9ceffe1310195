#include "support/pipelines.hpp"
#include "volume/solids/sdf.hpp"
#include "volume/solids/voxelize.hpp"

#include <voxflow/geometry/inside_test.hpp>
#include <voxflow/geometry/triangle_tree.hpp>
#include <voxflow/volume/masks.hpp>

namespace voxflow::test {
namespace {

using namespace plugins::volume;

std::shared_ptr<const Solid> solid_of(const MeshData& mesh, double voxels) {
    return std::make_shared<const Solid>(mesh, Mesh(mesh).extent().diagonal() / voxels);
}

/// The slow, obvious winding number: the sum of the solid angles.
double solid_angles(const Triangles& triangles, Vec3 point) {
    double sum = 0;
    for (std::size_t index = 0; index < triangles.size(); ++index) {
        const Triangle t = triangles[index];
        const Vec3 a = normalized(t[0] - point), b = normalized(t[1] - point), c = normalized(t[2] - point);
        sum += std::atan2(dot(a, cross(b, c)), 1 + dot(a, b) + dot(b, c) + dot(c, a));
    }
    return sum / (2 * std::acos(-1.0));
}

double distance_to(const Triangles& triangles, Vec3 point) {
    return TriangleTree(triangles).nearest(point).value().distance;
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
        const auto solid = solid_of(mesh, 23.3);
        CHECK(solid->warning().empty() == !open);
        const Volume volume = voxelize(solid);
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
        for (Vec3& point : mesh.points) // every corner on a voxel's centre
            point = Vec3{std::floor(point.x), std::floor(point.y), std::floor(point.z)} + Vec3::all(0.5);
        const Volume volume = voxelize(std::make_shared<const Solid>(mesh, 1));
        CHECK(count_on(volume.read(volume.bounds())) == count_on(mask));
    }
}

TEST_CASE("a field's sign is that of voxelize, and its size the distance to the faces") {
    const Block hollow = block_of(Box::of_size({5, 5, 5}), SampleType::bit, [](Index3 voxel) {
        return voxel == Index3{2, 2, 2} || voxel.x + voxel.y > 6 ? 0 : 1;
    });
    MeshData mesh = voxel_faces(hollow);
    for (Vec3& point : mesh.points) point = {point.x + 0.3 * point.y, point.y - 0.2 * point.z, point.z + 0.1 * point.x};
    const auto solid = solid_of(mesh, 40);
    const Triangles triangles(mesh);
    on_each_simd_path([&] {
        const Volume field = sdf_of(solid, 3);
        const Block distances = field.read(field.bounds());
        CHECK(same_samples(as_mask(distances, Kind::sdf), voxelize(solid).read(field.bounds())));
        double gap = 0;
        for_each_row(field.bounds(), [&](int y, int z) {
            for (int x = field.bounds().min.x + (y + z) % 7 + 7; x <= field.bounds().max.x; x += 7) {
                const double exact = distance_to(triangles, field.lattice().map.to_world(to_vec3({x, y, z})));
                gap = std::max(gap, std::abs(std::abs(distances.at({x, y, z})) - std::min(exact, field.background())));
            }
        });
        CHECK(gap < 1e-4);
    });
}

double enclosed(const std::string& nodes) {
    const auto report =
        run(graph(nodes + ", 'skin': {'op': 'marching_cubes', 'in': 'it'}, 'facts': {'op': 'measure', 'in': 'skin'}"));
    CHECK(fact(report, "facts.closed").get<bool>());
    return number(report, "facts.volume");
}

TEST_CASE("offsets reach past the band, and buried faces do not count") {
    const double ball = 4 * std::acos(-1.0) / 3;
    const std::string boxes =
        "'a': {'op': 'box', 'size': [4, 4, 4]}, 'b': {'op': 'box', 'size': 4, 'center': [2, 0, 0]},"
        "'both': {'op': 'merge', 'in': ['a', 'b']},"
        "'sdf': {'op': 'to_sdf', 'in': 'both', 'voxel_size': 0.1},";
    CHECK(enclosed(boxes + "'it': {'op': 'offset', 'in': 'sdf', 'distance': -1}") == Approx(4 * 2 * 2).epsilon(0.02));
    CHECK(enclosed(boxes + "'it': {'op': 'offset', 'in': 'sdf', 'distance': 2}") ==
          Approx(96 + 128 * 2 + 14 * std::acos(-1.0) * 4 + ball * 8).epsilon(0.01));
    CHECK(enclosed(boxes + "'it': {'op': 'offset', 'in': 'sdf', 'distance': -3}") == 0);
    CHECK(enclosed("'ball': {'op': 'formula', 'expression': 'x^2 + y^2 + z^2 < 1', 'kind': 'mask', 'min': -1.1,"
                   "'max': 1.1, 'voxel_size': 0.04}, 'sdf': {'op': 'to_sdf', 'in': 'ball'},"
                   "'it': {'op': 'offset', 'in': 'sdf', 'distance': 1}") == Approx(ball * 8).epsilon(0.03));
}

TEST_CASE("a huge solid costs only its surface, and one past the limits is refused by name") {
    const std::string box =
        "'box': {'op': 'box', 'size': 2000}, 'facts': {'op': 'measure', 'in': 'it'}, 'it': {'in': 'box', ";
    CHECK(number(run(graph(box + "'op': 'voxelize', 'voxel_size': 1}")), "facts.voxels") == 8e9);
    for (const std::string op : {"voxelize", "to_sdf"})
        check_words(attempt(graph(box + "'op': '" + op + "', 'voxel_size': 1e-9}")).error, {"voxel_size", "limit"});
}

} // namespace
} // namespace voxflow::test

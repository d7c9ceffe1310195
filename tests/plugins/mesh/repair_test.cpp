#include "bevel/triangulate.hpp"
#include "mesh/edits.hpp"
#include "mesh/repair.hpp"
#include "shapes/solids.hpp"
#include "support/support.hpp"

#include <voxflow/geometry/mesh_builder.hpp>
#include <voxflow/geometry/topology.hpp>

namespace voxflow::test {
namespace {

using namespace plugins::mesh;

/// Returns a polygon and its reverse.
MeshData flake_of(std::vector<Vec3> points) {
    MeshData flake;
    std::vector<VertexIndex> face;
    for (VertexIndex vertex = 0; vertex < points.size(); ++vertex) face.push_back(vertex);
    flake.points = std::move(points);
    flake.add_face(face);
    std::ranges::reverse(face);
    flake.add_face(face);
    return flake;
}

/// Returns the mesh with each quad cut along a diagonal that is chosen at random.
MeshData cut_at_random(const MeshData& mesh, Random& random) {
    MeshData cut{mesh.points, {}, {}, {}, {}};
    for (std::size_t index = 0; index < mesh.face_count(); ++index) {
        const auto face = mesh.face(index);
        const auto first = std::size_t(between(random, 0, 1));
        cut.add_face({face[first], face[first + 1], face[first + 2]});
        cut.add_face({face[first], face[first + 2], face[(first + 3) % 4]});
    }
    return cut;
}

/// Adds fins of one to three flakes in a row at some edges, and flakes that touch nothing.
MeshData with_fins(const MeshData& solid, Random& random) {
    MeshData mesh = solid;
    for (int fins = between(random, 0, 4); fins > 0; --fins) {
        const auto face = solid.face(random.bits() % solid.face_count());
        const Vec3 away = random.uniform() < 0.3 ? random_vector(random) * 20 : Vec3{};
        Vec3 a = solid.points[face[0]] + away, b = solid.points[face[1]] + away;
        for (int flakes = between(random, 1, 3); flakes > 0; --flakes) {
            const Vec3 step = random_vector(random);
            const bool is_quad = random.uniform() < 0.5;
            mesh = joined(mesh, is_quad ? flake_of({a, b, b + step, a + step}) : flake_of({a, b, a + step}));
            b = is_quad ? b + step : b;
            a = a + step;
        }
    }
    return mesh;
}

TEST_CASE("a closed mesh stays closed and keeps its volume, whatever copies, fins and flakes it has") {
    Random random(2);
    for (int round = 0; round < 240; ++round) {
        INFO("round ", round);
        const MeshData solid = random_solid(random, round);
        MeshData mesh = solid;
        for (int copies = between(random, 0, 2); copies > 0; --copies)
            mesh = joined(mesh, random.uniform() < 0.5 ? solid : inside_out(solid));
        for (int pairs = between(random, 0, 3); pairs > 0; --pairs) {
            std::vector<Vec3> points;
            for (const VertexIndex vertex : solid.face(random.bits() % solid.face_count()))
                points.push_back(solid.points[vertex]);
            mesh = joined(mesh, flake_of(points));
        }
        mesh = with_fins(mesh, random);
        REQUIRE(pairs_up(mesh));
        const MeshData repaired = repair(mesh, 0).mesh;
        CHECK(pairs_up(repaired));
        CHECK(repaired.face_count() == solid.face_count());
        CHECK(volume_in(repaired) == Approx(volume_in(solid)));
    }
}

TEST_CASE("bricks that share faces and edges make a closed mesh of their volume") {
    Random random(3);
    for (int round = 0; round < 400; ++round) {
        INFO("round ", round);
        const bool in_triangles = round % 4 == 1, some_doubled = round % 4 == 2, all_doubled = round % 4 == 3;
        const double density = 0.3 + 0.7 * random.uniform();
        MeshData mesh = plugins::shapes::box(Vec3::all(1), Vec3::all(-1));
        double volume = 1;
        for_each_voxel(Box::of_size(Index3::all(between(random, 2, 5))), [&](Index3 voxel) {
            if (random.uniform() > density) return;
            const MeshData brick = plugins::shapes::box(Vec3::all(1), to_vec3(voxel));
            mesh = joined(mesh, in_triangles ? cut_at_random(brick, random) : brick);
            if (some_doubled && volume == 1) mesh = joined(mesh, brick);
            volume += 1;
        });
        if (all_doubled) mesh = joined(mesh, mesh);
        if (random.uniform() < 0.5) transform_mesh(mesh, placement(Vec3::all(1), random_vector(random) * 180, {}));
        const Repaired repaired = repair(mesh, 0);
        CHECK(pairs_up(repaired.mesh));
        CHECK(volume_in(repaired.mesh) == Approx(volume));
        CHECK(repaired.faces_without_thickness == 0);
    }
}

TEST_CASE("a surface that touches itself along edges is parted there") {
    Random random(4);
    for (int round = 0; round < 100; ++round) {
        INFO("round ", round);
        const MeshData quads = voxel_faces(random_mask(random, Box::of_size({5, 5, 4}), 0.7));
        const MeshData mesh = round % 2 == 0 ? quads : plugins::bevel::triangulate(quads);
        const MeshData repaired = repair(mesh, 0).mesh;
        CHECK(pairs_up(repaired));
        CHECK(volume_in(repaired) == Approx(volume_in(mesh)));
        CHECK(area_of(repaired) == Approx(area_of(mesh)));
    }
}

TEST_CASE("a part that fills a cavity leaves none") {
    const MeshData core = plugins::shapes::box(Vec3::all(1), {});
    const MeshData filled = joined(joined(plugins::shapes::box(Vec3::all(3), {}), inside_out(core)), core);
    CHECK(volume_in(repair(filled, 0).mesh) == Approx(27));
}

TEST_CASE("a two-sided sheet keeps one side, unless that would open a closed mesh") {
    const MeshData flake = flake_of({{5, 0, 0}, {6, 0, 0}, {5, 1, 0}}), cube = plugins::shapes::box(Vec3::all(1), {});
    const MeshData cup = with_faces(cube, {true, true, true, true, true, false});
    CHECK(repair(joined(cup, inside_out(cup)), 0).mesh.face_count() == 5);
    CHECK(repair(joined(cup, flake), 0).mesh.face_count() == 6);
    CHECK(repair(joined(cube, flake), 0).faces_without_thickness == 2);
    CHECK(repair(flake, 0).mesh.face_count() == 0);
}

TEST_CASE("a shuffled soup of faces is put right") {
    Random random(1);
    for (int round = 0; round < 60; ++round) {
        INFO("round ", round);
        const MeshData solid = random_solid(random, round);
        const double noise = round % 5 == 0 ? 0 : 1e-8;
        MeshData soup;
        for (std::size_t face = 0; face < solid.face_count(); ++face)
            for (int copies = random.uniform() < 0.05 ? 2 : 1; copies > 0; --copies) {
                std::vector<VertexIndex> corners;
                for (const VertexIndex vertex : solid.face(face))
                    for (int repeats = random.uniform() < 0.05 ? 2 : 1; repeats > 0; --repeats) {
                        corners.push_back(VertexIndex(soup.points.size()));
                        soup.points.push_back(solid.points[vertex] + random_vector(random) * noise);
                    }
                if (random.uniform() < 0.5) std::ranges::reverse(corners);
                soup.add_face(corners);
            }
        soup.add_face({0, 1, 0});
        const MeshData repaired = repair(soup, 10 * noise).mesh;
        CHECK(pairs_up(repaired));
        CHECK(repaired.face_count() == solid.face_count());
        CHECK(volume_in(repaired) == Approx(volume_in(solid)));
    }
}

TEST_CASE("parts that touch or overlap") {
    const MeshData cube = plugins::shapes::box(Vec3::all(1), {});
    const MeshData stacked = repair(joined(cube, plugins::shapes::box(Vec3::all(1), {1, 0, 0})), 0).mesh;
    CHECK((pairs_up(stacked) && stacked.face_count() == 10));
    const MeshData pair = joined(cube, plugins::shapes::box(Vec3::all(1), {1, 0, 0})),
                   wheel = joined(plugins::shapes::torus(2, 0.5, 32), plugins::shapes::box({4, 0.1, 0.1}, {}));
    CHECK(repair(joined(pair, pair), 0).mesh.face_count() == 10);
    CHECK(volume_in(repair(wheel, 0).mesh) == Approx(volume_in(wheel)));
    const MeshData hinged = repair(joined(cube, inside_out(plugins::shapes::box(Vec3::all(1), {1, 1, 0}))), 0).mesh;
    CHECK((pairs_up(hinged) && volume_in(hinged) == Approx(2)));
    CHECK(volume_in(repair(joined(cube, inside_out(plugins::shapes::box(Vec3::all(0.5), {0.4, 0, 0}))), 0).mesh) ==
          Approx(1.125));
}

TEST_CASE("a flat triangle that seals a T-junction goes, and leaves no crack") {
    MeshData tetrahedron;
    tetrahedron.points = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0.5, 0, 0}};
    tetrahedron.corners = {0, 2, 1, 0, 4, 3, 4, 1, 3, 0, 1, 4, 0, 3, 2, 1, 2, 3};
    const MeshData repaired = repair(tetrahedron, 0).mesh;
    CHECK((pairs_up(repaired) && volume_in(repaired) == Approx(1.0 / 6)));
    CHECK(std::ranges::count(face_normals(repaired), Vec3{}) == 0);
}

} // namespace
} // namespace voxflow::test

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

Vec3 vector_at(const Attribute& attribute, std::size_t index) {
    return {attribute[index][0], attribute[index][1], attribute[index][2]};
}

TEST_CASE("shapes are closed, and as large as their formulas say") {
    const double pi = std::numbers::pi;
    const std::vector<std::pair<MeshData, double>> cases{
        {plugins::shapes::box({1, 2, 3}, {4, 5, 6}), 6},
        {plugins::shapes::sphere(2, 99), 32 * pi / 3},
        {plugins::shapes::cylinder(2, {1, 1, 1}, {1, 4, 5}, 99), 20 * pi},
        {plugins::shapes::geodesic(1, 4, false), 4 * pi / 3},
        {plugins::shapes::geodesic(1, 4, true), 2 * pi / 3},
        {plugins::shapes::torus(2, 0.5, 150), pi * pi}};
    for (const auto& one : cases) {
        CHECK((pairs_up(one.first) && is_closed(one.first)));
        CHECK(volume_in(one.first) == Approx(one.second).epsilon(3e-3));
    }
    for (const MeshData& least : {plugins::shapes::sphere(1, 3), plugins::shapes::torus(2, 1, 3),
                                  plugins::shapes::geodesic(1, 0, false), plugins::shapes::geodesic(1, 1, true)})
        CHECK(pairs_up(least));
    const auto disc = plugins::shapes::phyllotaxis(1000, 2, false).points;
    CHECK(std::ranges::count_if(disc, [](Vec3 point) { return length(point) < 1; }) == 250);
}

TEST_CASE("right angles are exact, and a mirror keeps faces and normals outward") {
    CHECK(placement({2, 1, 1}, {90, -270, 540}, {5, 0, 0}).to_world({1, 2, 3}) == Vec3{3, 3, -2});
    MeshData ball = with_normals(plugins::shapes::geodesic(1, 3, false), 180);
    transform_mesh(ball, placement({-3, 1, 1}, {}, {}));
    CHECK(volume_in(ball) > 12);
    for (std::size_t vertex = 0; vertex < ball.points.size(); ++vertex) {
        const Vec3 point = ball.points[vertex];
        REQUIRE(dot(vector_at(ball.attributes[0], vertex), normalized({point.x / 9, point.y, point.z})) > 0.999);
    }
}

TEST_CASE("normals are weighted by angle, and part at sharp edges") {
    const MeshData cube = with_normals(plugins::bevel::triangulate(plugins::shapes::box(Vec3::all(2), {})), 180);
    for (std::size_t vertex = 0; vertex < 8; ++vertex)
        CHECK(dot(vector_at(cube.attributes[0], vertex), cube.points[vertex]) == Approx(std::sqrt(3)));
    const MeshData drum = with_normals(plugins::shapes::cylinder(1, {}, {0, 0, 1}, 12), 30);
    CHECK(dot(vector_at(drum.attributes[0], 0), drum.points[0]) == Approx(1));
    CHECK(vector_at(drum.attributes[0], drum.corners.size() - 1) == Vec3{0, 0, 1});
}

TEST_CASE("merging unlike meshes, and selecting") {
    MeshData ball = with_normals(plugins::shapes::sphere(1, 8), 180),
             box = plugins::shapes::box(Vec3::all(1), {5, 0, 0});
    ball.groups.push_back({"g", Domain::face, {0}});
    box.groups.push_back({"g", Domain::face, {1, 5}});
    box.attributes.push_back({"color", Domain::face, 3, SampleType::uint8, std::vector<double>(18, 0.5)});
    const MeshData all = merge({Mesh(ball), Mesh(with_normals(box, 10)), Mesh(box)});
    all.validate();
    CHECK(volume_in(all) == Approx(volume_in(ball) + 2));
    CHECK(all.groups[0].members == std::vector<std::size_t>{0, 33, 37, 39, 43});
    CHECK(all.attribute("color", Domain::face)->values.front() == 1);
    CHECK(vector_at(*all.attribute("normal", Domain::corner), all.corners.size() - 1) == Vec3{0, 0, 1});
    CHECK(select(all, "g", false).points.size() == 3 + 6 + 6);
    CHECK(select(all, "g", true).face_count() == 39);
    check_words(error_of([&] { select(all, "h", false); }), {"\"h\"", "\"g\""});

    const MeshData textured = with_box_uv(all, 2, "g");
    CHECK(textured.attribute("uv", Domain::corner)->values[9] == all.attribute("uv", Domain::corner)->values[9]);
    CHECK(textured.attribute("uv", Domain::corner)->values.back() == 1);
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
        const MeshData repaired = repair(soup, 10 * noise);
        CHECK(pairs_up(repaired));
        CHECK(repaired.face_count() == solid.face_count());
        CHECK(volume_in(repaired) == Approx(volume_in(solid)));
    }
}

TEST_CASE("parts that touch or overlap") {
    const MeshData cube = plugins::shapes::box(Vec3::all(1), {});
    const MeshData stacked = repair(joined(cube, plugins::shapes::box(Vec3::all(1), {1, 0, 0})), 0);
    CHECK((pairs_up(stacked) && stacked.face_count() == 10));
    const MeshData pair = joined(cube, plugins::shapes::box(Vec3::all(1), {1, 0, 0})),
                   wheel = joined(plugins::shapes::torus(2, 0.5, 32), plugins::shapes::box({4, 0.1, 0.1}, {}));
    CHECK(repair(joined(pair, pair), 0).face_count() == 10);
    CHECK(volume_in(repair(wheel, 0)) == Approx(volume_in(wheel)));
    const MeshData hinged = repair(joined(cube, inside_out(plugins::shapes::box(Vec3::all(1), {1, 1, 0}))), 0);
    CHECK((pairs_up(hinged) && volume_in(hinged) == Approx(2)));
    CHECK(volume_in(repair(joined(cube, inside_out(plugins::shapes::box(Vec3::all(0.5), {0.4, 0, 0}))), 0)) ==
          Approx(1.125));
}

TEST_CASE("a flat triangle that seals a T-junction goes, and leaves no crack") {
    MeshData tetrahedron;
    tetrahedron.points = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0.5, 0, 0}};
    tetrahedron.corners = {0, 2, 1, 0, 4, 3, 4, 1, 3, 0, 1, 4, 0, 3, 2, 1, 2, 3};
    const MeshData repaired = repair(tetrahedron, 0);
    CHECK((pairs_up(repaired) && volume_in(repaired) == Approx(1.0 / 6)));
    CHECK(std::ranges::count(face_normals(repaired), Vec3{}) == 0);
}

} // namespace
} // namespace voxflow::test

#include "bevel/triangulate.hpp"
#include "mesh/edits.hpp"
#include "plugins/mesh/vector_at.hpp"
#include "shapes/solids.hpp"
#include "support/support.hpp"

#include <voxflow/geometry/mesh_builder.hpp>

namespace voxflow::test {
namespace {

using namespace plugins::mesh;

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

} // namespace
} // namespace voxflow::test

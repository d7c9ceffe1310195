#include "mesh/repair.hpp"
#include "shapes/solids.hpp"
#include "support/support.hpp"

#include <voxflow/geometry/topology.hpp>

namespace voxflow::test {
namespace {

using namespace plugins::mesh;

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

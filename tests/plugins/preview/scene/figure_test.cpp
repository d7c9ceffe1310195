#include "plugins/preview/meshes.hpp"
#include "preview/scene/figure.hpp"

#include <set>

namespace voxflow::test {
namespace {

using namespace plugins::preview;

TEST_CASE("a figure within its budget is its mesh") {
    Random random(1);
    for (int round = 0; round < 20; ++round) {
        const MeshData solid = random_solid(random, round);
        const Mesh mesh(solid);
        const Figure figure = figure_of(mesh, load_of(mesh.counts()));
        CHECK(!figure.thinned);
        CHECK(figure.triangle_count() == mesh.counts().triangles());
        CHECK(volume_in(figure.mesh) == Approx(volume_in(solid)));
        for (std::size_t corner = 0; corner < figure.mesh.corners.size(); ++corner) {
            const std::uint64_t vertex = figure.input_vertex[figure.mesh.corners[corner]];
            CHECK(figure.corner(corner / 3, corner % 3) == solid.points[vertex]);
            CHECK(std::ranges::count(solid.face(figure.input_face[corner / 3]), vertex) > 0);
        }
    }
}

TEST_CASE("a thinned surface keeps to its budget, its shape and its specks") {
    MeshData speck = sheet_of(1);
    for (Vec3& point : speck.points) point = point * 1e-4 + Vec3{0, 0, 1};
    const Mesh mesh(joined(sheet_of(300), speck));
    for (const std::size_t budget : {1000, 20000, 150000}) {
        const Figure figure = figure_of(mesh, budget);
        CHECK(figure.thinned);
        CHECK(figure.triangle_count() + figure.dots.size() <= budget);
        CHECK(figure.triangle_count() > budget / 2);
        CHECK(area_of(figure.mesh) == Approx(4).epsilon(0.1));
        CHECK(std::ranges::count_if(figure.dots, [&](VertexIndex at) { return figure.mesh.points[at].z == 1; }) > 0);
    }
}

TEST_CASE("a thinned cloud is an even choice of its points") {
    const MeshData cloud = cloud_of(sheet_of(99).points);
    const Figure figure = figure_of(Mesh(cloud), 100);
    REQUIRE(figure.dots.size() == 100);
    std::set<double> columns;
    for (const VertexIndex vertex : figure.dots) {
        CHECK(figure.input_vertex[vertex] / 100 == vertex);
        CHECK(figure.mesh.points[vertex] == cloud.points[figure.input_vertex[vertex]]);
        columns.insert(figure.mesh.points[vertex].x);
    }
    CHECK(columns.size() > 50);
}

} // namespace
} // namespace voxflow::test

#include "plugins/preview/meshes.hpp"
#include "preview/page/packing.hpp"
#include "preview/scene/paint.hpp"

#include <set>

namespace voxflow::test {
namespace {

using plugins::preview::Figure;

TEST_CASE("a figure within its budget is its mesh") {
    Random random(1);
    for (int round = 0; round < 20; ++round) {
        const MeshData solid = random_solid(random, round);
        const Mesh mesh(solid);
        const Figure figure = plugins::preview::figure_of(mesh, plugins::preview::load_of(mesh.counts()));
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
        const Figure figure = plugins::preview::figure_of(mesh, budget);
        CHECK(figure.thinned);
        CHECK(figure.triangle_count() + figure.dots.size() <= budget);
        CHECK(figure.triangle_count() > budget / 2);
        CHECK(area_of(figure.mesh) == Approx(4).epsilon(0.1));
        CHECK(std::ranges::count_if(figure.dots, [&](VertexIndex at) { return figure.mesh.points[at].z == 1; }) > 0);
    }
}

TEST_CASE("a thinned cloud is an even choice of its points") {
    const MeshData cloud = cloud_of(sheet_of(99).points);
    const Figure figure = plugins::preview::figure_of(Mesh(cloud), 100);
    REQUIRE(figure.dots.size() == 100);
    std::set<double> columns;
    for (const VertexIndex vertex : figure.dots) {
        CHECK(figure.input_vertex[vertex] / 100 == vertex);
        CHECK(figure.mesh.points[vertex] == cloud.points[figure.input_vertex[vertex]]);
        columns.insert(figure.mesh.points[vertex].x);
    }
    CHECK(columns.size() > 50);
}

TEST_CASE("a small input stays whole beside a large one") {
    const auto scene = scene_with({sheet_of(100), sheet_of(10, 1)}, {.budget = 1000});
    CHECK((scene.figures[0].thinned && scene.figures[0].triangle_count() <= 800));
    CHECK(scene.figures[1].triangle_count() == 200);
}

TEST_CASE("a mesh round another input is faint") {
    const auto nested = scene_with({sheet_of(1), cloud_of({{0, 0, 0}})});
    CHECK((nested.figures[0].glass && !nested.figures[1].glass && nested.opacity == 0.2));
    CHECK(scene_with({sheet_of(1), sheet_of(1, 1)}).opacity == 1);
}

TEST_CASE("colours follow groups, parts and attributes") {
    MeshData mesh = joined(sheet_of(1), sheet_of(1, 1));
    CHECK(plugins::preview::chosen_coloring(scene_with({mesh})) == "input");
    mesh.groups.push_back({"lid", Domain::face, {1}});
    mesh.attributes.push_back({"heat", Domain::face, 1, SampleType::float32, {-3, 5}});
    const auto scene = scene_with({mesh});
    CHECK(plugins::preview::chosen_coloring(scene) == "group");
    for (const std::string name : {"group", "part", "heat"}) {
        const plugins::preview::Paint paint = plugins::preview::coloring_of(scene, name).paints[0];
        const auto at = [&](std::size_t corner) { return paint.at_corner(scene.figures[0], corner); };
        CHECK((at(0) == at(5) && at(5) != at(6) && at(6) == at(11)));
    }
    CHECK(plugins::preview::coloring_of(scene, "heat").range == std::pair(-3.0, 5.0));
    check_words(error_of([&] { plugins::preview::chosen_coloring(scene_with({mesh}, {.color = "hat"})); }),
                {"\"hat\"", "heat"});
}

TEST_CASE("base64 gives the examples of RFC 4648") {
    const std::array texts{"", "Zg==", "Zm8=", "Zm9v", "Zm9vYg==", "Zm9vYmE=", "Zm9vYmFy"};
    for (std::size_t size = 0; size < texts.size(); ++size)
        CHECK(plugins::preview::base64(std::string_view("foobar", size)) == texts[size]);
}

} // namespace
} // namespace voxflow::test

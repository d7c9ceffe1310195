#include "plugins/preview/meshes.hpp"
#include "preview/scene/paint.hpp"

namespace voxflow::test {
namespace {

using namespace plugins::preview;

TEST_CASE("colours follow groups, parts and attributes") {
    MeshData mesh = joined(sheet_of(1), sheet_of(1, 1));
    CHECK(chosen_coloring(scene_with({mesh})) == "input");
    mesh.groups.push_back({"lid", Domain::face, {1}});
    mesh.attributes.push_back({"heat", Domain::face, 1, SampleType::float32, {-3, 5}});
    const auto scene = scene_with({mesh});
    CHECK(chosen_coloring(scene) == "group");
    for (const std::string name : {"group", "part", "heat"}) {
        const Paint paint = coloring_of(scene, name).paints[0];
        const auto at = [&](std::size_t corner) { return paint.at_corner(scene.figures[0], corner); };
        CHECK((at(0) == at(5) && at(5) != at(6) && at(6) == at(11)));
    }
    const ValueRange range = coloring_of(scene, "heat").range.value_or(ValueRange{});
    CHECK((range.low == -3 && range.high == 5));
    const auto windowed = scene_with({mesh}, {.color = "heat", .window = ValueRange{-3, 13}});
    CHECK(coloring_of(windowed, "heat").paints[0].colors.back() == ramp_color(0.5));
    check_words(error_of([&] { chosen_coloring(scene_with({mesh}, {.color = "hat"})); }), {"\"hat\"", "heat"});
}

TEST_CASE("a deviation is white at 0, blue below it and red above it") {
    MeshData mesh = sheet_of(1);
    mesh.attributes.push_back({"deviation", Domain::vertex, 1, SampleType::float32, {0, -1, 2, -2}});
    const Coloring coloring = coloring_of(scene_with({mesh}, {.color = "deviation"}), "deviation");
    const Paint& paint = coloring.paints[0];
    for (std::size_t vertex = 0; vertex < 4; ++vertex)
        CHECK(paint.colors[vertex] == signed_ramp.at(std::size_t(paint.values[vertex] + 2)));
}

TEST_CASE("a column colours each label by its row, also where thinning leaves a part as a dot") {
    MeshData speck = sheet_of(1, 2);
    for (Vec3& point : speck.points) point = Vec3{0.3, 0.3, 2} + point * 1e-6;
    MeshData mesh = joined(sheet_of(30), speck);
    mesh.attributes.push_back({"label", Domain::face, 1, SampleType::int64, std::vector(mesh.face_count(), 0x1p40)});
    mesh.attributes[0].values.back() = 7;
    const Table table({{"name", Column::Texts{"a", "b", "c"}},
                       {"label", Column::Integers{std::int64_t{1} << 40, 3, 7}},
                       {"volume", Column::Numbers{50, 1000, 2}}});
    const Scene scene = scene_of({{"pores", Mesh(mesh).with_unit(LengthUnit::um), table}}, {.budget = 200});
    const Figure& figure = scene.figures[0];
    const Coloring coloring = coloring_of(scene, "volume");
    REQUIRE(figure.dots.size() == 1);
    CHECK(coloring.paints[0].at_corner(figure, 0) == ramp_color(1));
    CHECK(coloring.paints[0].at_dot(figure, figure.dots[0]) == ramp_color(0));
    CHECK((coloring.unit == "µm³" && chosen_coloring(scene) == "label"));
    check_words(error_of([&] { scene_of({{"plain", Mesh(speck), table}}, {}); }), {"\"plain\"", "label_surfaces"});
}

} // namespace
} // namespace voxflow::test

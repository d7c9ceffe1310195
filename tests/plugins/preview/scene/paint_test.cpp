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
    CHECK(coloring_of(scene, "heat").range == std::pair(-3.0, 5.0));
    check_words(error_of([&] { chosen_coloring(scene_with({mesh}, {.color = "hat"})); }), {"\"hat\"", "heat"});
}

} // namespace
} // namespace voxflow::test

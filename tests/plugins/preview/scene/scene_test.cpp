#include "plugins/preview/meshes.hpp"
#include "preview/scene/scene.hpp"

namespace voxflow::test {
namespace {

using namespace plugins::preview;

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

} // namespace
} // namespace voxflow::test

#include "grid_filter/filter_inside.hpp"
#include "grid_filter/point_grid.hpp"
#include "mesh/edits.hpp"
#include "shapes/solids.hpp"
#include "support/support.hpp"

namespace voxflow::test {
namespace {

using namespace plugins::grid_filter;

TEST_CASE("a grid, filtered") {
    const Mesh grid = point_grid({Vec3::all(-20), Vec3::all(20)}, Vec3::all(1));
    const MeshData box = plugins::shapes::box(Vec3::all(20), {});
    const auto solid = std::make_shared<Solid>(Mesh(box));
    for (const Method method : {Method::exact, Method::normal}) {
        CHECK(filter_inside(grid, solid, {true, 0, method}).counts().vertices == 19 * 19 * 19);
        CHECK(filter_inside(grid, solid, {true, 1.5, method}).counts().vertices == 17 * 17 * 17);
    }
    CHECK(filter_inside(grid, solid, {false, 0.5}).counts().vertices == 41 * 41 * 41 - 21 * 21 * 21);

    CHECK(filter_inside(grid, std::make_shared<Solid>(Mesh(inside_out(box))), {true, 0, Method::normal})
              .counts()
              .vertices == 19 * 19 * 19);

    MeshData marked = grid.whole();
    marked.attributes.push_back({"x"});
    marked.groups.push_back({"high", Domain::vertex});
    for (std::size_t index = 0; index < marked.points.size(); ++index) {
        marked.attributes[0].values.push_back(marked.points[index].x);
        if (marked.points[index].z > 8) marked.groups[0].members.push_back(index);
    }
    const MeshData high = plugins::mesh::select(filter_inside(Mesh(marked), solid, {}).whole(), "high", false);
    CHECK(high.points.size() == 19 * 19);
    CHECK(std::ranges::equal(high.points, high.attributes[0].values, {}, &Vec3::x));
}

TEST_CASE("the kept points stay in chunks, and are all in the group that is asked for") {
    const Mesh grid = point_grid({Vec3::all(-30), Vec3::all(30)}, Vec3::all(1));
    const auto solid = std::make_shared<Solid>(Mesh(plugins::shapes::box({10, 10, 40}, {})));
    const Mesh kept = filter_inside(grid, solid, {.group = "hits"});
    CHECK((kept.chunk_count() > 1 && kept.chunk_count() < grid.chunk_count()));
    CHECK((kept.extent().min == Vec3{-4, -4, -19} && kept.extent().max == Vec3{4, 4, 19}));
    CHECK(kept.whole().group("hits", Domain::vertex)->members.size() == 9 * 9 * 39);
}

} // namespace
} // namespace voxflow::test

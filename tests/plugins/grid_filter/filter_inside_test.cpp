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
    const InsideTest solid(box);
    for (const Method method : {Method::exact, Method::normal}) {
        CHECK(filter_inside(grid, solid, {true, 0, method}).points.size() == 19 * 19 * 19);
        CHECK(filter_inside(grid, solid, {true, 1.5, method}).points.size() == 17 * 17 * 17);
    }
    CHECK(filter_inside(grid, solid, {false, 0.5}).points.size() == 41 * 41 * 41 - 21 * 21 * 21);

    CHECK(filter_inside(grid, InsideTest(inside_out(box)), {true, 0, Method::normal}).points.size() == 19 * 19 * 19);

    MeshData marked = grid.whole();
    marked.attributes.push_back({"x"});
    marked.groups.push_back({"high", Domain::vertex});
    for (std::size_t index = 0; index < marked.points.size(); ++index) {
        marked.attributes[0].values.push_back(marked.points[index].x);
        if (marked.points[index].z > 8) marked.groups[0].members.push_back(index);
    }
    const MeshData high = plugins::mesh::select(filter_inside(Mesh(marked), solid, {}), "high", false);
    CHECK(high.points.size() == 19 * 19);
    CHECK(std::ranges::equal(high.points, high.attributes[0].values, {}, &Vec3::x));
}

} // namespace
} // namespace voxflow::test

#include "mesh/edits.hpp"
#include "plugins/sampler/unevenness.hpp"
#include "sampler/sampler.hpp"
#include "shapes/solids.hpp"
#include "support/support.hpp"

namespace voxflow::test {
namespace {

using namespace plugins::sampler;

TEST_CASE("surface samples are even, and carry normals, UVs and groups") {
    MeshData box = plugins::mesh::with_box_uv(plugins::shapes::box({2, 2, 4}, {}), 1, {});
    box.groups.push_back({"top", Domain::face, {5}});
    const MeshData cloud = sample_surface(box, {20000});
    CHECK(unevenness(cloud.points, 10, [](Vec3 point) {
              return std::abs(point.z) == 2 ? 8 + (point.z > 0) : (point.x > 0) + 2 * (point.y > 0) + 4 * (point.z > 0);
          }) < 4);
    const MeshData top = plugins::mesh::select(cloud, "top", false);
    CHECK(std::ssize(top.points) == std::ranges::count(cloud.points, 2.0, &Vec3::z));
    CHECK((*top.attribute("normal", Domain::vertex))[7][2] == 1);
    CHECK((*top.attribute("uv", Domain::vertex))[7][1] == Approx(top.points[7].y));
}

TEST_CASE("a point is in a group of vertices if all three of its triangle are") {
    MeshData square;
    square.points = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}};
    square.corners = {0, 1, 2, 0, 2, 3};
    square.groups.push_back({"low", Domain::vertex, {0, 1, 2}});
    const MeshData cloud = sample_surface(square, {200, 1});
    std::vector<std::size_t> low;
    for (std::size_t index = 0; index < cloud.points.size(); ++index)
        if (cloud.points[index].x > cloud.points[index].y) low.push_back(index);
    CHECK(cloud.group("low", Domain::vertex)->members == low);
}

} // namespace
} // namespace voxflow::test

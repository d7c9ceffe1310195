#include "mesh/edits.hpp"
#include "plugins/sampler/unevenness.hpp"
#include "sampler/sampler.hpp"
#include "shapes/solids.hpp"
#include "support/support.hpp"

#include <voxflow/geometry/mesh_builder.hpp>

#include <set>

namespace voxflow::test {
namespace {

using namespace plugins::sampler;

TEST_CASE("a box with walls of a millionth, at any angle") {
    for (const Vec3 angles : {Vec3{}, Vec3{20, 35, 50}}) {
        const Affine map = plugins::mesh::placement(Vec3::all(1), angles, {3, 4, 5});
        MeshData shell =
            joined(plugins::shapes::box(Vec3::all(2), {}), inside_out(plugins::shapes::box(Vec3::all(2 - 2e-6), {})));
        transform_mesh(shell, map);
        const InsideTest solid(shell);
        const auto points = sample_uniform(solid, {20000, 1}).points;
        REQUIRE(points.size() == 20000);
        CHECK(std::ranges::all_of(points, [&](Vec3 point) { return solid.contains(point); }));
        CHECK(unevenness(points, 6 * 3 * 3 * 2, [&](Vec3 world) {
                  const Vec3 point = map.to_index(world);
                  const int axis = main_axis(point);
                  const auto third = [&](int turn) { return int((point[(axis + turn) % 3] + 1) * 1.5); };
                  return (((axis * 2 + (point[axis] > 0)) * 3 + third(1)) * 3 + third(2)) * 2 +
                         (std::abs(point[axis]) > 1 - 5e-7);
              }) < 4);
    }
}

TEST_CASE("a thick part and a thin one get their shares") {
    const MeshData parts = joined(plugins::shapes::box({1, 1, 1}, {0, 0, 9}), plugins::shapes::box({10, 10, 0.01}, {}));
    const auto points = sample_uniform(InsideTest(parts), {200000, 2}).points;
    CHECK(double(std::ranges::count_if(points, [](Vec3 point) { return point.z > 1; })) ==
          Approx(100000).epsilon(0.04));
    std::set<double> xs;
    for (const Vec3 point : points) xs.insert(point.x);
    CHECK(xs.size() == points.size());
}

TEST_CASE("a thin rod with a hole in it") {
    MeshData rod = plugins::shapes::cylinder(0.001, {}, {1, 1, 1}, 12);
    std::vector<bool> kept(rod.face_count(), true);
    kept.back() = false;
    rod = with_faces(rod, kept);
    CHECK(unevenness(sample_uniform(InsideTest(rod), {2000}).points, 5,
                     [](Vec3 point) { return std::clamp(int(point.x * 5), 0, 4); }) < 4);
}

} // namespace
} // namespace voxflow::test

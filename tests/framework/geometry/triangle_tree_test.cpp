#include "support/support.hpp"

#include <voxflow/geometry/triangle_tree.hpp>

namespace voxflow::test {
namespace {

TEST_CASE("distances and rays agree with a box's formulas") {
    Random random(3);
    const MeshData mesh = voxel_faces(Block::filled({Index3::all(-3), Index3::all(2)}, SampleType::bit, 1));
    const Triangles triangles(mesh);
    const TriangleTree tree(triangles);
    for (int round = 0; round < 2000; ++round) {
        const Vec3 point = random_vector(random) * 4, beyond = highest(point, -point) - Vec3::all(3),
                   way = normalized(random_vector(random));
        const double depth = -std::max({beyond.x, beyond.y, beyond.z}),
                     distance = depth > 0 ? depth : length(highest(beyond, {}));
        REQUIRE(tree.nearest(point)->distance == Approx(distance));
        REQUIRE(tree.nearest(point, 0.5).has_value() == (distance < 0.5));
        if (depth < 0) continue;
        const auto exit = [&](int axis) { return (std::copysign(3, way[axis]) - point[axis]) / way[axis]; };
        REQUIRE(tree.first_hit(point, way)->distance == Approx(std::min({exit(0), exit(1), exit(2)})));
    }
}

} // namespace
} // namespace voxflow::test

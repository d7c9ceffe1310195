#include "support/support.hpp"

#include <voxflow/geometry/topology.hpp>

namespace voxflow::test {
namespace {

TEST_CASE("welding agrees with comparing all pairs") {
    Random random(4);
    for (const double tolerance : {0.0, 0.03, 0.4}) {
        std::vector<Vec3> points;
        for (int left = 600; left > 0; --left)
            points.push_back(left % 3 == 0 && !points.empty() ? points[random.bits() % points.size()]
                                                              : random_vector(random));
        const std::vector<VertexIndex> kept = weld_points(points, tolerance);
        for (VertexIndex index = 0; index < points.size(); ++index) {
            VertexIndex first = 0;
            while (first < index && !(kept[first] == first && length(points[first] - points[index]) <= tolerance))
                ++first;
            REQUIRE(kept[index] == first);
        }
    }
}

} // namespace
} // namespace voxflow::test

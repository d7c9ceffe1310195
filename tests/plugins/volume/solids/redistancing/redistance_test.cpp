#include "support/pipelines.hpp"

namespace voxflow::test {
namespace {

/// Runs these nodes, and returns the volume that the surface of the node "it" encloses. That surface must be closed.
double enclosed(const std::string& nodes) {
    const auto report =
        run(graph(nodes + ", 'skin': {'op': 'marching_cubes', 'in': 'it'}, 'facts': {'op': 'measure', 'in': 'skin'}"));
    CHECK(fact(report, "facts.closed").get<bool>());
    return number(report, "facts.volume");
}

TEST_CASE("offsets reach past the band, and buried faces do not count") {
    const double ball = 4 * std::acos(-1.0) / 3;
    const std::string boxes =
        "'a': {'op': 'box', 'size': [4, 4, 4]}, 'b': {'op': 'box', 'size': 4, 'center': [2, 0, 0]},"
        "'both': {'op': 'merge', 'in': ['a', 'b']},"
        "'sdf': {'op': 'to_sdf', 'in': 'both', 'voxel_size': 0.1},";
    CHECK(enclosed(boxes + "'it': {'op': 'offset', 'in': 'sdf', 'distance': -1}") == Approx(4 * 2 * 2).epsilon(0.02));
    CHECK(enclosed(boxes + "'it': {'op': 'offset', 'in': 'sdf', 'distance': 2}") ==
          Approx(96 + 128 * 2 + 14 * std::acos(-1.0) * 4 + ball * 8).epsilon(0.01));
    CHECK(enclosed(boxes + "'it': {'op': 'offset', 'in': 'sdf', 'distance': -3}") == 0);
    CHECK(enclosed("'ball': {'op': 'formula', 'expression': 'x^2 + y^2 + z^2 < 1', 'kind': 'mask', 'min': -1.1,"
                   "'max': 1.1, 'voxel_size': 0.04}, 'sdf': {'op': 'to_sdf', 'in': 'ball'},"
                   "'it': {'op': 'offset', 'in': 'sdf', 'distance': 1}") == Approx(ball * 8).epsilon(0.03));
}

} // namespace
} // namespace voxflow::test

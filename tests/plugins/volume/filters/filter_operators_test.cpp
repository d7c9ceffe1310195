#include "support/pipelines.hpp"

namespace voxflow::test {
namespace {

TEST_CASE("crop keeps indices, and resample keeps the region of the world") {
    const auto report = run(graph("'ramp': {'op': 'formula', 'expression': 'x', 'min': 0, 'max': 9, 'voxel_size': 1},"
                                  "'cut': {'op': 'crop', 'in': 'ramp', 'min': [3, -5, 0], 'max': [6, 1, 0]},"
                                  "'fine': {'op': 'resample', 'in': 'ramp', 'voxel_size': 0.5, 'method': 'nearest'},"
                                  "'a': {'op': 'measure', 'in': 'cut'}, 'b': {'op': 'measure', 'in': 'fine'}"));
    CHECK(fact(report, "a.size").json() == "[4, 2, 1]");
    CHECK(number(report, "a.min") == 3);
    CHECK(fact(report, "b.size").json() == "[20, 20, 20]");
    CHECK(number(report, "b.volume") == 900);
    check_words(attempt(graph("'n': {'op': 'noise', 'size': 4}, 'r': {'op': 'resample', 'in': 'n', 'voxel_size': 1e-9},"
                              "'m': {'op': 'measure', 'in': 'r'}"))
                    .error,
                {"voxel_size"});
}

} // namespace
} // namespace voxflow::test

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

TEST_CASE("calculate has the noise of formula") {
    const auto report = run(graph(
        "'f': {'op': 'formula', 'expression': 'noise(x, y, z)', 'min': 0, 'max': 3, 'voxel_size': 0.5, 'seed': 4},"
        "'c': {'op': 'calculate', 'in': ['f'], 'expression': 'a - noise(x, y, z)', 'seed': 4, 'where': 'active'},"
        "'a': {'op': 'measure', 'in': 'f'}, 'b': {'op': 'measure', 'in': 'c'}"));
    CHECK(number(report, "a.max") > 0.3);
    CHECK(std::max(number(report, "b.max"), -number(report, "b.min")) < 1e-7);
}

TEST_CASE("resample takes either a size or another lattice, which an sdf keeps to") {
    const std::string sources =
        "'s': {'op': 'geodesic', 'radius': 5}, 'ball': {'op': 'to_sdf', 'in': 's', 'voxel_size': 0.5},"
        "'grid': {'op': 'formula', 'expression': '0, 0, 0', 'kind': 'vector', 'min': -6, 'max': 6,"
        "'voxel_size': 2}, 'm': {'op': 'measure', 'in': 'r'}, 'r': {'op': 'resample', ";
    const std::string linked = "'in': {'volume': 'ball', 'like': 'grid'}";
    CHECK(fact(run(graph(sources + linked + "}")), "m.size").json() == "[7, 7, 7]");
    check_words(faults_in(graph(sources + linked + ", 'voxel_size': 1}")), {"voxel_size", "like", "not both"});
    check_words(faults_in(graph(sources + "'in': 'ball'}")), {"voxel_size", "like"});
}

} // namespace
} // namespace voxflow::test

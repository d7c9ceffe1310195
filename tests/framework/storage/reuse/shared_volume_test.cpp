#include "support/pipelines.hpp"

namespace voxflow::test {
namespace {

TEST_CASE("a stack of diamonds on a sparse volume is not asked about each box many times over") {
    std::string nodes = "'ball': {'op': 'sphere'}, 'n0': {'op': 'voxelize', 'in': 'ball', 'resolution': 300},"
                        "'first': {'op': 'measure', 'in': 'n0'}";
    for (int step = 1; step <= 60; ++step)
        nodes += fmt::format(", 'n{0}': {{'op': 'combine', 'in': {{'a': 'n{1}', 'b': 'n{1}'}}}}", step, step - 1);
    const auto report = run(graph(nodes + ", 'last': {'op': 'measure', 'in': 'n60'}"));
    CHECK(number(report, "last.voxels") == number(report, "first.voxels"));
}

TEST_CASE("a long chain of halos makes its source only a few times, and gives the same samples if it spills") {
    const InScratchFolder here;
    // Each `shift` takes the sample that lies 8 voxels on along z, so the chain moves the source by 320.
    std::string nodes = "'n0': {'op': 'ramp', 'size': [130, 130, 1000]}";
    for (int step = 1; step <= 40; ++step)
        nodes += fmt::format(", 'n{}': {{'op': 'shift', 'in': 'n{}', 'voxels': 8}}", step, step - 1);
    nodes += ", 'last': {'op': 'measure', 'in': 'n40'}, 'count': {'op': 'made', 'in': ['last']},"
             "'middle': {'op': 'crop', 'in': 'n40', 'min': [0, 0, 510], 'max': [129, 129, 515]},"
             "'in_middle': {'op': 'measure', 'in': 'middle'}";
    for (const std::int64_t memory : {std::int64_t{200} << 20, std::int64_t{16} << 30}) {
        const auto report = run_with(graph(nodes), {.memory = memory});
        CHECK(number(report, "last.min") == 320);
        CHECK(number(report, "in_middle.min") == 830);
        CHECK(number(report, "in_middle.max") == 835);
        CHECK(number(report, "count.voxels") < 2 * 130 * 130 * 1000);
        CHECK((report.ranks.front().spilled_bytes > 0) == (memory < 1 << 30));
    }
}

} // namespace
} // namespace voxflow::test

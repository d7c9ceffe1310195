#include "support/pipelines.hpp"

namespace voxflow::test {
namespace {

const std::string revisited = "'slow': {'op': 'costly'}, 'passes': {'op': 'revisit', 'in': 'slow'}";

TEST_CASE("costly bricks are computed once, however many passes their one reader makes") {
    const auto report = run(graph(revisited));
    CHECK(number(report, "passes.on") == 3 * 8 * 8 * 200);
    CHECK(report.node("slow").times_computed == 1);
    CHECK(report.ranks.front().remembered_bytes > 0);
    CHECK(report.datum().find("nodes")->find("slow")->find("times_computed")->number() == 1);
    CHECK(report.datum().find("nodes")->find("passes")->find("times_computed") == nullptr);
}

TEST_CASE("without a scratch folder they are computed again, and the report says so") {
    const InScratchFolder here;
    const auto report = run_with(graph(revisited), {.scratch = "missing"});
    CHECK(number(report, "passes.on") == 3 * 8 * 8 * 200);
    CHECK(report.node("slow").times_computed == 3);
}

TEST_CASE("nothing is put on disk for a writer, which reads once") {
    const InScratchFolder here;
    const auto report =
        run(graph("'slow': {'op': 'costly'}, 'out': {'op': 'write_volume', 'in': 'slow', 'path': 'a.nrrd'}"));
    CHECK(report.node("slow").times_computed == 1);
    CHECK(report.ranks.front().remembered_bytes == 0);
}

} // namespace
} // namespace voxflow::test

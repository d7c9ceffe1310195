#include "support/pipelines.hpp"

namespace voxflow::test {
namespace {

TEST_CASE("an operator may call its context from a parallel loop") {
    constexpr std::size_t steps = 300;
    for (const int threads : {1, 2, 8}) {
        const InScratchFolder here;
        const runtime::Report report = run_with(graph(fmt::format("'a': {{'op': 'chatter', 'steps': {}}}", steps)),
                                                {.threads = threads, .cache = "cache"});
        const runtime::NodeReport& node = report.node("a");
        CHECK(std::set(node.said.begin(), node.said.end()).size() == steps);
        CHECK(node.warnings.size() == steps);
        CHECK(node.facts.size() == 2);
        REQUIRE(report.written.size() == steps);
        for (const std::string& path : report.written) CHECK(read_file(path) == path);
    }
}

} // namespace
} // namespace voxflow::test

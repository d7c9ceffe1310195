#include "framework/graph/small_pipelines.hpp"

namespace voxflow::test {
namespace {

TEST_CASE("each fault of a node is explained") {
    check_faults("'b': 3", {"\"b\"", "\"op\""});
    check_faults("'b.c': {'op': 'measure', 'in': 'a'}", {"dot"});
    check_faults("'b': {'op': 'noise'}", {"needs the parameter \"size\""});
    check_faults("'b': {'op': 'noise', 'size': [1, 2]}", {"size", "three numbers"});
    check_faults("'b': {'op': 'noise', 'size': 0}", {"at least 1"});
    check_faults("'b': {'op': 'noise', 'size': 1.5}", {"whole number"});
    check_faults("'b': {'op': 'noise', 'size': 1e7}", {"limit"});
    check_faults("'b': {'op': 'noise', 'size': 4, 'in': 'a'}", {"no input"});
    check_faults("'b': {'op': 'measure', 'in': ['a', 'a']}", {"one link"});
    check_faults("'b': {'op': 'measure', 'in': 7}", {"a link is"});
    check_faults("'b': {'op': 'measure', 'in': 'a.volumes'}", {"did you mean \"volume\""});
    check_faults("'b': {'op': 'fill_holes', 'in': {'msak': 'a'}}", {"did you mean \"mask\""});
    check_faults("'b': {'op': 'flood_fill', 'in': 'a'}", {"nowhere to start"});
    check_faults("'b': {'op': 'flood_fill', 'in': 'a', 'faces': ['up']}", {"x-, x+"});
    check_faults("'b': {'op': 'threshold', 'in': 'a', 'min': 2, 'max': 1}", {"above max"});
    check_faults("'b': {'op': 'threshold', 'in': 'a', 'min': '1,5'}", {"point for decimals"});
    check_faults("'b': {'op': 'measure', 'in': 'a', '$enable': false}", {"$enabled"});
    check_faults("'b': {'op': 'write_volume', 'in': 'a', 'path': 'b.gif'}", {".nrrd", ".vdb"});
}

TEST_CASE("an optional branch may lack its input") {
    const auto report = run(graph(
        "'in': {'op': 'read_volume', 'path': '${p}'}, 'out': {'op': 'write_volume', 'in': 'in', 'path': '${p}.vdb'}",
        "'p': null"));
    CHECK(report.node("in").status == runtime::NodeReport::Status::skipped);
    CHECK(report.node("in").warnings.empty());
    check_words(faults_in(graph("'in': {'op': 'read_volume', 'path': null}, 'm': {'op': 'measure', 'in': 'in'}")),
                {"\"path\""});
}

} // namespace
} // namespace voxflow::test

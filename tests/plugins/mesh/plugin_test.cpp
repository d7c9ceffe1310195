#include "support/pipelines.hpp"

namespace voxflow::test {
namespace {

TEST_CASE("transform names, keeps or converts the unit, and measure reports it") {
    const auto report = run(graph("'b': {'op': 'box'}, 'mm': {'op': 'transform', 'in': 'b', 'unit': 'mm'},"
                                  "'kept': {'op': 'transform', 'in': 'mm', 'scale': 2},"
                                  "'m': {'op': 'transform', 'in': 'mm', 'scale': 0.001},"
                                  "'tiny': {'op': 'transform', 'in': 'mm', 'scale': 0.001, 'unit': 'mm'},"
                                  "'x': {'op': 'measure', 'in': 'kept'}, 'y': {'op': 'measure', 'in': 'm'},"
                                  "'z': {'op': 'measure', 'in': 'tiny'}"));
    CHECK(fact(report, "x.unit").text() == "mm");
    CHECK(fact(report, "y.unit").text() == "m");
    CHECK(fact(report, "z.unit").text() == "mm");
    CHECK(number(report, "x.volume") == 8);
    check_words(faults_in(graph("'b': {'op': 'box'}, 't': {'op': 'transform', 'in': 'b', 'unit': 'ell'},"
                                "'m': {'op': 'measure', 'in': 't'}")),
                {"\"ell\"", "mm"});
}

TEST_CASE("repair says what it drops, and nothing of a clean mesh") {
    const InScratchFolder here;
    const std::string solid = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 1 4 3\n";
    write_file("a.json", graph("'r': {'op': 'read_mesh', 'path': 'a.obj'}, 'f': {'op': 'repair', 'in': 'r'},"
                               "'m': {'op': 'measure', 'in': 'f'}"));
    write_file("a.obj", solid);
    CHECK(shell("voxflow run a.json").err.find("warning") == std::string::npos);
    write_file("a.obj", solid + "v 5 0 0\nv 6 0 0\nv 5 1 0\nv 9 9 9\ng leaf\nf 5 6 7\nf 7 6 5\n");
    const Outcome outcome = shell("voxflow run a.json");
    check_words(outcome.err, {"2 faces", "without thickness", "1 vertices that no face uses", "\"leaf\""});
    check_words(outcome.out, {"closed: true"});
}

TEST_CASE("a mesh that cannot fit is refused before it is made") {
    const InScratchFolder here;
    const std::string many = "'s', 's', 's', 's', 's', 's', 's', 's', 's', 's'";
    for (const std::string& nodes : std::vector<std::string>{
             "'a': {'op': 'sphere', 'segments': 4096}", "'a': {'op': 'torus', 'segments': 8192}",
             "'a': {'op': 'geodesic', 'subdivisions': 10}",
             "'a': {'op': 'cylinder', 'from': 0, 'to': 1, 'segments': 16000000}",
             "'s': {'op': 'sphere', 'segments': 800}, 'a': {'op': 'merge', 'in': [" + many + "]}"}) {
        write_file("a.json", graph(nodes + ", 'm': {'op': 'measure', 'in': 'a'}"));
        check_words(shell("voxflow run a.json --memory 256M").err, {"\"a\"", "would take about", "--memory"});
    }
}

} // namespace
} // namespace voxflow::test

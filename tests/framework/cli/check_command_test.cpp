#include "support/pipelines.hpp"

namespace voxflow::test {
namespace {

TEST_CASE("checking a batch shows the warnings and faults of each run, and once those of all") {
    const InScratchFolder here;
    write_file("a.txt", "");
    write_file("b.txt", "");
    // The file's stem chooses which of two nodes is used.
    write_file("g.json", graph("'a': {'op': 'box'}, 'b': {'op': 'box'}, 'idle': {'op': 'box'},"
                               "'m': {'op': 'measure', 'in': '${file_stem}'}",
                               "'file': null"));
    const std::string line = "voxflow check g.json --quiet --each 'file=*.txt'";
    CHECK(shell(line).err == "warning: a.txt: g.json:1: node \"b\": no sink needs it, so it is skipped\n"
                             "warning: g.json:1: node \"idle\": no sink needs it, so it is skipped\n"
                             "warning: b.txt: g.json:1: node \"a\": no sink needs it, so it is skipped\n");
    write_file("c.txt", "");
    write_file("d.txt", "");
    const Outcome outcome = shell(line);
    CHECK(outcome.status == 2);
    check_words(outcome.err, {"c.txt: g.json:1: node \"m\": there is no node \"c\"", "d.txt: g.json:1"});
}

} // namespace
} // namespace voxflow::test

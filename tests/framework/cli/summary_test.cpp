#include "support/pipelines.hpp"

namespace voxflow::test {
namespace {

/// Saves as g.json a pipeline that counts the points of `${part}` and has these further nodes.
void save_counter(const std::string& nodes) {
    write_file("g.json",
               graph("'a': {'op': 'read_mesh', 'path': '${part}'}, 'm': {'op': 'measure', 'in': 'a'}, " + nodes,
                     "'part': {'help': 'a mesh'}"));
}

TEST_CASE("a summary has a row for each file, and leaves empty what a run did not print") {
    const InScratchFolder here;
    write_file("=1,2.xyz", "1 2 3\n");
    write_file("bad.xyz", "1 2\n");
    write_file("two.xyz", "1 2 3\n-4.5 5 6\n");
    save_counter(
        "'p': {'op': 'print', 'values': {'points': {'$expr': 'm.vertices'}, 'note': '@home'}}, "
        "'q': {'op': 'print', 'values': {'left': {'$expr': 'm.min.x'}}, '$enabled': {'$expr': 'm.vertices > 1'}}, "
        "'w': {'op': 'warn', 'when': {'$expr': 'm.vertices == 1'}, 'message': 'few, points'}");
    CHECK(shell("voxflow run g.json --each 'part=*.xyz' --summary all.csv").status == 1);
    const std::string text = read_file("all.csv");
    CHECK(text.starts_with("file,status,points,note,left,warnings,error\n"
                           "\"'=1,2.xyz\",ok,1,\"'@home\",,\"few, points\",\n"
                           "bad.xyz,failed,,,,,\"g.json:1: node \"\"a\"\": bad.xyz"));
    CHECK(text.ends_with("\"\ntwo.xyz,ok,2,\"'@home\",-4.5,,\n"));
}

TEST_CASE("the columns of a summary all have different names") {
    const InScratchFolder here;
    write_file("a.xyz", "1 2 3\n");
    save_counter("'p': {'op': 'print', 'values': {'n': 1, 'file': 2, 'at': [3, 4, 5]}}, "
                 "'q': {'op': 'print', 'values': {'n': 6}}");
    check_words(shell("voxflow run g.json --set part=a.xyz --summary all.xlsx").err, {"must end in .csv"});
    CHECK(shell("voxflow run g.json --set part=a.xyz --summary all.csv").status == 0);
    CHECK(read_file("all.csv") == "file,status,n,p.file,at_x,at_y,at_z,q.n,warnings,error\n,ok,1,2,3,4,5,6,,\n");
}

TEST_CASE("a summary replaces no file of the batch") {
    const InScratchFolder here;
    write_file("a.xyz", "1 2 3\n");
    save_counter("'t': {'op': 'write_table', 'in': 'm', 'path': 't.csv'}");
    for (const std::string options : {"a.xyz", "t.csv", "g.json", "r.json --report r.json"}) {
        const Outcome outcome = shell("voxflow run g.json --each 'part=*.xyz' --summary " + options);
        CHECK(outcome.status == 2);
        check_words(outcome.err, {"--summary"});
    }
    CHECK(listing() == "a.xyz g.json");
}

} // namespace
} // namespace voxflow::test

#include "framework/graph/small_pipelines.hpp"

namespace voxflow::test {
namespace {

/// Saves a pipeline that is written with ' for ", and makes its folder.
void save(const std::string& path, std::string text) {
    std::ranges::replace(text, '\'', '"');
    std::filesystem::create_directories(std::filesystem::absolute(path).parent_path());
    write_file(path, text);
}

void save_grow() {
    save("lib/grow.json", R"({'voxflow': 1, 'params': {'factor': 2}, 'inputs': {'mesh': 'mesh'},
        'outputs': {'mesh': 'grown', 'facts': 'size'},
        'nodes': {'grown': {'op': 'transform', 'in': '$in.mesh', 'scale': '${factor}'},
                  'size': {'op': 'measure', 'in': 'grown'}}})");
}

TEST_CASE("a nested pipeline takes links, parameters and facts, and finds others beside itself") {
    const InScratchFolder here;
    save_grow();
    save("lib/twice.json", R"({'voxflow': 1, 'params': {'by': {'help': ''}}, 'inputs': {'mesh': 'mesh'},
        'outputs': {'mesh': 'b'},
        'nodes': {'a': {'op': 'grow.json', 'in': '$in.mesh', 'factor': '${by}'}, 'b': {'op': 'grow.json', 'in': 'a'}}})");
    save("g.json", graph(R"('box': {'op': 'box', 'size': 3}, 'old': {'op': 'measure', 'in': 'box'},
        'big': {'op': 'lib/twice.json', 'in': 'box', 'by': {'$expr': '1 / old.max.x'}},
        'off': {'op': 'lib/grow.json', 'in': 'big', '$enabled': {'$expr': 'old.faces != 6'}},
        'new': {'op': 'measure', 'in': 'off'}, 'say': {'op': 'print', 'values': {'side': {'$expr': '2 * new.max.x'}}})"));
    const Outcome outcome = shell("voxflow run g.json --report r.json");
    CHECK(outcome.status == 0);
    check_words(outcome.out, {"side: 4\n"});
    const Datum nodes = *json_in("r.json").find("nodes");
    CHECK(nodes.find("big.a.grown")->find("status")->text() == "ran");
    CHECK(nodes.find("off.grown")->find("status")->text() == "skipped");
}

TEST_CASE("faults in and about a nested pipeline name their file and line") {
    const InScratchFolder here;
    save_grow();
    save("loop.json", graph("'a': {'op': 'g.json'}"));
    save("bad.json", graph("\n'a': {'op': 'bxo'}"));
    struct Case {
        std::string node, place, words;
    };
    const std::vector<Case> cases{{"'op': 'lib/grow.json', 'in': 'box', 'factr': 1", "g.json:1", "\"factor\""},
                                  {"'op': 'lib/grow.json', 'in': 'box', 'factor': 'x'", "grow.json:3", "a.grown"},
                                  {"'op': 'lib/grow.json', 'in': 'rock'", "g.json:1", "takes a mesh"},
                                  {"'op': 'lib/grow.json'", "g.json:1", "\"mesh\""},
                                  {"'op': 'none.json'", "g.json:1", "none.json"},
                                  {"'op': 'loop.json'", "loop.json:1", "include itself"},
                                  {"'op': 'bad.json'", "bad.json:2", "\"box\""}};
    for (const auto& one : cases) {
        save("g.json", graph("'box': {'op': 'box'}, 'rock': {'op': 'noise', 'size': 2}, 'a': {" + one.node + "}"));
        const Outcome outcome = shell("voxflow check g.json");
        CHECK_MESSAGE(outcome.status == 2, one.node);
        check_words(outcome.err, {one.place, one.words});
    }
    check_words(shell("voxflow run lib/grow.json").err, {"nothing is linked"});
}

TEST_CASE("pipelines that double at each level are refused") {
    const InScratchFolder here;
    save("0.json", graph("'a': {'op': 'box'}"));
    for (int level = 1; level <= 40; ++level)
        save(fmt::format("{}.json", level),
             graph(fmt::format("'a': {{'op': '{0}.json'}}, 'b': {{'op': '{0}.json'}}", level - 1)));
    check_words(shell("voxflow check 40.json").err, {"limit of 100000"});
}

TEST_CASE("a shipped graph is a node") {
    const InScratchFolder here;
    const auto report = run(graph(R"('box': {'op': 'box', 'size': 2.5},
        'cloud': {'op': 'hit_points.json', 'in': 'box', 'spacing': 1}, 'facts': {'op': 'measure', 'in': 'cloud.points'})"));
    CHECK(number(report, "facts.vertices") == 27);
    CHECK(listing() == "");
}

TEST_CASE("the command line can give a parameter of a node") {
    CHECK(echoed("text", "'old'", "", {{"e.text", "${new}"}}) == "\"${new}\"");
    CHECK(echoed("text", "'${e.text}!'", "'e.text': 'a'", {{"e.text", "b"}}) == "\"b!\"");
    const std::string text = graph("'e': {'op': 'echo'}", "'level': 1");
    CHECK(fact(run(text, {{"e.vector", "1,2,3"}}), "e.vector").json() == "[1, 2, 3]");
    check_words(faults_in(text, {{"vector", "1"}}), {"no parameter \"vector\"", "--set e.vector=VALUE"});
    check_words(faults_in(text, {{"f.vector", "1"}}), {"no parameter \"f.vector\"", "--set e.vector=VALUE"});
    check_words(faults_in(text, {{"e.vectr", "1"}}), {"did you mean \"vector\""});
    check_words(faults_in(text, {{"e.number", "many"}}), {"must be a number"});
    check_words(faults_in(text, {{"e.op", "box"}}), {"is no parameter"});
}

} // namespace
} // namespace voxflow::test

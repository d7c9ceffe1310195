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

TEST_CASE("the nodes of a nested pipeline give facts and take settings, wherever it stands in the file") {
    const InScratchFolder here;
    save_grow();
    const std::string nodes = R"('b': {'op': 'lib/grow.json', 'in': 'box', 'factor': {'$expr': '6 * a.size.max.x'}},
        'a': {'op': 'lib/grow.json', 'in': 'box'}, 'box': {'op': 'box', 'size': 1})";
    const auto saying = [&](const std::string& name) {
        save("g.json", graph("'say': {'op': 'print', 'values': {'it': {'$expr': '" + name + "'}}}, " + nodes));
    };
    saying("b.size.max.x");
    CHECK(shell("voxflow run -q g.json").out == "it: 3\n");
    CHECK(shell("voxflow run -q g.json --set a.grown.scale=4").out == "it: 6\n");
    check_words(shell("voxflow check g.json --set a.grwn.scale=4").err, {"grwn"});
    check_words(shell("voxflow check g.json --set 'a.$enabled=false'").err, {"within \"a\"", "switched off"});
    saying("b.area");
    check_words(shell("voxflow check g.json").err, {"b.NODE.area"});
    saying("b.sise.area");
    check_words(shell("voxflow check g.json").err, {"within \"b\"", "\"size\"?"});
    save("g.json", graph(R"('box': {'op': 'box'},
        'a': {'op': 'lib/grow.json', 'in': 'box', 'factor': {'$expr': 'a.size.area'}})"));
    check_words(shell("voxflow check g.json").err, {"waits for this node"});
}

TEST_CASE("by_default tells whether a parameter was set from outside") {
    const InScratchFolder here;
    save("inner.json", graph("'say': {'op': 'print', 'values': {'it': {'$expr': 'by_default(n)'}}}", "'n': 2"));
    save("g.json", graph("'a': {'op': 'inner.json', 'n': '${n}'}", "'n': null"));
    for (const std::string file : {"inner.json", "g.json"}) {
        CHECK(shell("voxflow run -q " + file).out == "it: 1\n");
        CHECK(shell("voxflow run -q --set n=2 " + file).out == "it: 0\n");
    }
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

#include "framework/graph/small_pipelines.hpp"

namespace voxflow::test {
namespace {

TEST_CASE("parameters are put into values") {
    CHECK(echoed("text", "'${a}-$${a}-$5'", "'a': 1.5") == "\"1.5-${a}-$5\"");
    CHECK(echoed("text", "'${graph_dir}/${a_stem}'", "'a': 'in/scan.v2.NII.GZ'") == "\"/graphs/scan.v2\"");
    CHECK(echoed("text", "'${b}'", "'b': '${a}!', 'a': 'x'", {{"a", "y"}}) == "\"y!\"");
    CHECK(echoed("vector", "['${a}', {'$expr': 'a * v.z + floor (pi)'}, 0]", "'a': -2, 'v': [1, 2, 3]") ==
          "[-2, -3, 0]");
    CHECK(echoed("number", "{'$expr': 'a^2 + b * 2'}", "'a': -3, 'b': {'$expr': '1 + 1'}") == "13");
    CHECK(echoed("flag", "{'$expr': 'on && v.y >= 2'}", "'on': false, 'v': 0", {{"on", "yes"}, {"v", "1,2,3"}}) ==
          "true");
    CHECK(echoed("number", "{'$expr': '${a}^2 + true'}", "'a': -3") == "10");
    CHECK(echoed("text", "'${a}.csv'", "'a': null") == "\"\"");
}

TEST_CASE("stems and parents, and nothing else, are put into text from the command line") {
    const auto given = [](const std::string& text) {
        return echoed("text", "'${out}'", "'out': null, 'in': 'a/b.stl'", {{"out", text}});
    };
    CHECK(given("done/${in_stem}.ply") == "\"done/b.ply\"");
    CHECK(given("${in_stem} ${in} $${in} ${other_stem} ${") == "\"b ${in} $${in} ${other_stem} ${\"");
    CHECK(given("${in_parent}/${other_parent}") == "\"a/${other_parent}\"");
    CHECK(given("$${in_stem}") == "\"${in_stem}\"");
    check_words(faults_in(graph("'e': {'op': 'echo', 'text': '${a}'}", "'a': 'x'"), {{"a", "${a_stem}"}}), {"itself"});
}

TEST_CASE("each fault of a parameter is explained") {
    const std::string node = "'e': {'op': 'echo', 'text': '${a}'}";
    CHECK(faults_in(graph(node, "'a': {'help': 'a word'}")) ==
          "g.json:1: parameter \"a\" (a word) is required; give it with --set a=VALUE");
    check_words(faults_in(graph(node, "'a': {'help': '', 'defualt': 1}")), {"did you mean \"default\""});
    check_words(faults_in(graph(node, "'a': '${b}', 'b': '${a}'")), {"itself"});
    check_words(faults_in(graph(node, "'a': '${b'")), {"without a }"});
    check_words(faults_in(graph(node, "'a': 1"), {{"a", ""}}), {"a=null"});
    check_words(faults_in(graph(node, "'a': '${b}/c', 'b': 'out'"), {{"b", ""}}), {"root folder"});
    std::string doubling = "'a': 'x', 'p0': 'x'";
    for (int level = 1; level < 60; ++level)
        doubling += fmt::format(", 'p{0}': '${{p{1}}}${{p{1}}}'", level, level - 1);
    check_words(faults_in(graph(node, doubling)), {"limit of 64 MiB"});
}

TEST_CASE("a parameter with choices takes them in any letter case, and nothing else") {
    const std::string params = "'b': '${a}!', 'a': {'default': null, 'choices': ['x', 'Y']}";
    CHECK(echoed("text", "'${a}${b}'", params, {{"a", "X"}}) == "\"xx!\"");
    CHECK(echoed("text", "'${a}'", params, {{"a", "y"}}) == "\"Y\"");
    CHECK(echoed("text", "'${a}'", params) == "\"\"");
    const std::string node = "'e': {'op': 'echo', 'text': '${a}'}";
    CHECK(faults_in(graph(node, params), {{"a", "depth"}}) ==
          "g.json:1: parameter \"a\": must be one of x, Y, not \"depth\"");
    check_words(faults_in(graph(node, "'a': {'default': 'x', 'choices': 'x'}")), {"a list of texts"});
}

TEST_CASE("a parameter outside its limits is refused under its own name") {
    const std::string node = "'e': {'op': 'echo', 'number': '${a}'}";
    const std::string count = "'a': {'default': 1, 'whole': true, 'at_least': 1}";
    CHECK(echoed("number", "'${a}'", count, {{"a", "3"}}) == "3");
    CHECK(faults_in(graph(node, count), {{"a", "0"}}) == "g.json:1: parameter \"a\": must be at least 1, not 0");
    check_words(faults_in(graph(node, count), {{"a", "1.5"}}), {"parameter \"a\"", "a whole number"});
    check_words(faults_in(graph(node, "'a': {'default': 0, 'above': 0}")), {"must be above 0"});
    check_words(faults_in(graph(node, "'a': {'default': 1, 'above': 'x'}")), {"must be numbers"});
    CHECK(echoed("number", "'${a}'", "'a': {'default': {'$expr': '1 + 1'}, 'above': 0}") == "2");
}

TEST_CASE("given is a whole word, and may have blanks round its brackets") {
    CHECK(echoed("number", "{'$expr': 'given (a) + 2 * given(\\tb\\n) + given_c'}",
                 "'a': null, 'b': 0, 'given_c': 4") == "6");
    check_words(faults_in(graph("'e': {'op': 'echo', 'number': {'$expr': 'forgiven(a)'}}", "'a': 1")), {"forgiven"});
}

TEST_CASE("a fact named as an axis is not hidden by a parameter that has the name of its node") {
    const auto outcome = [](const std::string& params) {
        return run(graph("'p': {'op': 'print', 'values': {'y': {'$expr': '10 * p.y'}}},"
                         "'q': {'op': 'print', 'values': {'v': {'$expr': 'p.y + p.x'}, 'w': '${w}'}}",
                         params + ", 'w': {'$expr': 'p.y'}"));
    };
    const auto of_number = outcome("'p': 2");
    CHECK(number(of_number, "q.v") == 22);
    CHECK(number(of_number, "q.w") == 20);
    CHECK(of_number.node("p").warnings.empty());
    const auto of_vector = outcome("'p': [1, 2, 3]");
    CHECK(number(of_vector, "q.v") == 3);
    REQUIRE(of_vector.node("p").warnings.size() == 1);
    check_words(of_vector.node("p").warnings[0], {"\"p.y\"", "rename"});
}

} // namespace
} // namespace voxflow::test

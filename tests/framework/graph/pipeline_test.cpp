#include "support/pipelines.hpp"

namespace voxflow::test {
namespace {

const std::string source = "'a': {'op': 'noise', 'size': 4},\n";

/// What a parameter of the probe's `echo` becomes.
std::string echoed(const std::string& name, const std::string& value, const std::string& params = "",
                   const Settings& settings = {}) {
    return fact(run(graph("'e': {'op': 'echo', '" + name + "': " + value + "}", params), settings), "e." + name).json();
}

std::string set_to(const std::string& name, const std::string& text) {
    return echoed(name, "'${p}'", "'p': {'help': 'h'}", {{"p", text}});
}

TEST_CASE("every fault is listed with its line") {
    CHECK(
        faults_in(graph(source + "'b': {'op': 'threshold', 'in': 'a',\n 'mni': 1},\n'c': {'op': 'mesure', 'in': 'b'},\n"
                                 "'d': {'op': 'write_mesh', 'in': 'b', 'path': 'd.ply'}")) ==
        "g.json:3: node \"b\": threshold has no parameter \"mni\"; did you mean \"min\"?\n"
        "g.json:4: node \"c\": there is no operator \"mesure\"; did you mean \"measure\"?\n"
        "g.json:5: node \"d\": input \"mesh\" takes a mesh, but \"b\" gives a volume");
}

TEST_CASE("faults of nodes") {
    const auto check = [](const std::string& nodes, std::initializer_list<std::string_view> words) {
        check_words(faults_in(graph(source + nodes)), words);
    };
    check("'b': 3", {"\"b\"", "\"op\""});
    check("'b.c': {'op': 'measure', 'in': 'a'}", {"dot"});
    check("'b': {'op': 'noise'}", {"needs the parameter \"size\""});
    check("'b': {'op': 'noise', 'size': [1, 2]}", {"size", "three numbers"});
    check("'b': {'op': 'noise', 'size': 0}", {"at least 1"});
    check("'b': {'op': 'noise', 'size': 1.5}", {"whole number"});
    check("'b': {'op': 'noise', 'size': 1e7}", {"limit"});
    check("'b': {'op': 'noise', 'size': 4, 'in': 'a'}", {"no input"});
    check("'b': {'op': 'measure', 'in': ['a', 'a']}", {"one link"});
    check("'b': {'op': 'measure', 'in': 7}", {"a link is"});
    check("'b': {'op': 'measure', 'in': 'a.volumes'}", {"did you mean \"volume\""});
    check("'b': {'op': 'fill_holes', 'in': {'msak': 'a'}}", {"did you mean \"mask\""});
    check("'b': {'op': 'flood_fill', 'in': 'a'}", {"nowhere to start"});
    check("'b': {'op': 'flood_fill', 'in': 'a', 'faces': ['up']}", {"x-, x+"});
    check("'b': {'op': 'threshold', 'in': 'a', 'min': 2, 'max': 1}", {"above max"});
    check("'b': {'op': 'threshold', 'in': 'a', 'min': '1,5'}", {"point for decimals"});
    check("'b': {'op': 'threshold', 'in': 'b'}", {"cycle"});
    check("'b': {'op': 'measure', 'in': 'a', '$enable': false}", {"$enabled"});
    check("'b': {'op': 'components', 'in': 'a'}, 'c': {'op': 'write_table', 'in': 'b', 'path': 'c.csv'}",
          {"did you mean \"b.table\""});
    check("'b': {'op': 'write_volume', 'in': 'a', 'path': 'b.gif'}", {".nrrd", ".vdb"});
    check("'b': {'op': 'write_volume', 'in': 'a', 'path': 'x.raw'}, 'c': {'op': 'write_volume', 'in': 'a', 'path': "
          "'./d/../x.raw'}",
          {"so does \"b\""});
    check("'b': {'op': 'fill_holes', 'in': 'a', '$enabled': false}, 'c': {'op': 'measure', 'in': 'b.holes'}",
          {"switched off"});
}

TEST_CASE("faults of expressions") {
    const auto check = [](const std::string& text, std::initializer_list<std::string_view> words) {
        check_words(
            faults_in(graph(source + "'m': {'op': 'measure', 'in': 'a'}, 'e': {'op': 'echo', 'number': {'$expr': '" +
                                text + "'}}",
                            "'level': 1")),
            words);
    };
    check("m.voxles", {"did you mean \"voxels\""});
    check("n.voxels", {"no node \"n\""});
    check("levle + 1", {"did you mean \"level\""});
    check("m.size.w", {"x, y and z"});
    check("1 +", {"not valid"});
    check("1,5", {"comma"});
    check("m.voxels = 3", {"=="});
    check("1 / 0", {"finite"});
    check("e.count", {"cycle"});
}

TEST_CASE("faults of the file") {
    check_words(faults_in("{\"voxflow\": 1,\n\"nodes\": {},\n}"), {"g.json:3:", "JSON"});
    check_words(faults_in("{\"voxflow\": 1, \"nodes\": {},\r\n\"nodes\": {}}"), {"g.json:2:", "twice"});
    check_words(faults_in(R"({"voxflow": 1, "Nodes": {}})"), {"did you mean \"nodes\""});
    check_words(faults_in("[]"), {"\"voxflow\""});
    check_words(faults_in(std::string(65, '[') + std::string(65, ']')), {"limit of 64"});
    check_words(faults_in(std::string((16 << 20) + 1, ' ')), {"limit of 16 MiB"});
    check_words(faults_in(std::string("\xff\xfe{\0}\0", 6)), {"UTF-8"});
    CHECK(faults_in("\xef\xbb\xbf// note\r\n{\"$schema\": \"x\", /* é */ \"voxflow\": 1, \"nodes\": {}}\r\n\r\n") ==
          "");
    const std::string whole = graph(source + "'m': {'op': 'measure', 'in': 'a'}");
    for (std::size_t length = 0; length < whole.size(); ++length)
        check_words(faults_in(whole.substr(0, length)), {"g.json:"});
}

TEST_CASE("text from the command line takes the declared type") {
    CHECK(set_to("text", "007") == "\"007\"");
    CHECK(set_to("text", "1.50") == "\"1.50\"");
    CHECK(set_to("text", "true") == "\"true\"");
    CHECK(set_to("text", "${p}") == "\"${p}\"");
    CHECK(set_to("count", " +007 ") == "7");
    CHECK(set_to("count", "1e3") == "1000");
    CHECK(set_to("count", "9007199254740993") == "9007199254740993");
    CHECK(set_to("number", "-.5") == "-0.5");
    CHECK(set_to("number", "null") == "0");
    CHECK(set_to("flag", "True") == "true");
    CHECK(set_to("flag", "0") == "false");
    for (const char* text : {"1,2,3", "[1, 2, 3]", " 1, 2, 3"}) CHECK(set_to("vector", text) == "[1, 2, 3]");
    CHECK(set_to("vector", "2") == "[2, 2, 2]");
    CHECK(set_to("words", "x-, y+") == R"(["x-", "y+"])");
    CHECK(set_to("words", R"(["a,b"])") == R"(["a,b"])");
    CHECK(set_to("cells", "1,2,3") == "[[1, 2, 3]]");
    CHECK(set_to("cells", "[[1,2,3],[4,5,6]]") == "[[1, 2, 3], [4, 5, 6]]");
}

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

TEST_CASE("stems, and nothing else, are put into text from the command line") {
    const auto given = [](const std::string& text) {
        return echoed("text", "'${out}'", "'out': null, 'in': 'a/b.stl'", {{"out", text}});
    };
    CHECK(given("done/${in_stem}.ply") == "\"done/b.ply\"");
    CHECK(given("${in_stem} ${in} $${in} ${other_stem} ${") == "\"b ${in} $${in} ${other_stem} ${\"");
    CHECK(given("$${in_stem}") == "\"${in_stem}\"");
    check_words(faults_in(graph("'e': {'op': 'echo', 'text': '${a}'}", "'a': 'x'"), {{"a", "${a_stem}"}}), {"itself"});
}

TEST_CASE("faults of parameters") {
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

TEST_CASE("one of two sources") {
    const std::string text = graph("'a': {'op': 'box', 'size': '${size}', '$enabled': {'$expr': 'given(size)'}},"
                                   "'b': {'op': 'geodesic', '$enabled': {'$expr': '1 - given( size )'}},"
                                   "'one': {'op': 'merge', 'in': ['a', 'b']}, 'm': {'op': 'measure', 'in': 'one'}",
                                   "'size': null");
    CHECK(number(run(text), "m.faces") == 320);
    CHECK(number(run(text, {{"size", "2"}}), "m.faces") == 6);
    check_words(faults_in(graph("'a': {'op': 'box', '$enabled': false}, 'b': {'op': 'merge', 'in': ['a']}, 'm': {'op': "
                                "'measure', 'in': 'b'}")),
                {"switched off"});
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

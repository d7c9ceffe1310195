#include "framework/graph/small_pipelines.hpp"

namespace voxflow::test {
namespace {

/// Returns as JSON what a parameter of `echo` becomes if this text is given for it on the command line.
std::string set_to(const std::string& name, const std::string& text) {
    return echoed(name, "'${p}'", "'p': {'help': 'h'}", {{"p", text}});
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

} // namespace
} // namespace voxflow::test

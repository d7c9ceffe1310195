#include "measure/message.hpp"
#include "support/pipelines.hpp"

namespace voxflow::test {
namespace {

TEST_CASE("a message shows its values, and keeps any other braces") {
    const Datum::Object values{{"a", 1.0 / 3}, {"ab", 12345678}, {"text", "{a}"}};
    CHECK(plugins::measure::with_values("{a} {ab} {text} {{a}} {c} {} {a", values) ==
          "0.333333 12345678 {a} {0.333333} {c} {} {a");
}

TEST_CASE("warn reaches standard error and the report if its condition holds") {
    const InScratchFolder here;
    write_file("g.json", graph("'box': {'op': 'box', 'size': 2}, 'm': {'op': 'measure', 'in': 'box'},"
                               "'w': {'op': 'warn', 'when': {'$expr': 'm.volume > most'}, "
                               "'message': '{v} is over ${most}', 'values': {'v': {'$expr': 'm.volume'}}}",
                               "'most': 5"));
    const Outcome warned = shell("voxflow run g.json --quiet --report r.json");
    CHECK(warned.status == 0);
    CHECK(warned.out.empty());
    CHECK(warned.err == "warning: g.json:1: node \"w\": 8 is over 5\n");
    CHECK(json_in("r.json").find("nodes")->find("w")->find("warnings")->json() == "[\"8 is over 5\"]");
    CHECK(shell("voxflow run g.json --quiet --set most=8").err.empty());
}

} // namespace
} // namespace voxflow::test

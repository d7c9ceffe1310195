#include "framework/graph/small_pipelines.hpp"

namespace voxflow::test {
namespace {

TEST_CASE("each fault that concerns several nodes is explained") {
    check_faults("'b': {'op': 'threshold', 'in': 'b'}", {"cycle"});
    check_faults("'b': {'op': 'components', 'in': 'a'}, 'c': {'op': 'write_table', 'in': 'b', 'path': 'c.csv'}",
                 {"did you mean \"b.table\""});
    check_faults("'b': {'op': 'write_volume', 'in': 'a', 'path': 'x.raw'}, "
                 "'c': {'op': 'write_volume', 'in': 'a', 'path': './d/../x.raw'}",
                 {"so does \"b\""});
    check_faults("'b': {'op': 'fill_holes', 'in': 'a', '$enabled': false}, 'c': {'op': 'measure', 'in': 'b.holes'}",
                 {"switched off"});
}

TEST_CASE("an input does without a source that is switched off, if it has another") {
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

} // namespace
} // namespace voxflow::test

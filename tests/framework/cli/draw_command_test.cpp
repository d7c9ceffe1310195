#include "support/pipelines.hpp"

namespace voxflow::test {
namespace {

TEST_CASE("a drawing has links and facts as edges, and names as text") {
    const InScratchFolder here;
    write_file("g.json", graph(R"('a\' -> x': {'op': 'box'}, 'm': {'op': 'measure', 'in': 'a\' -> x'},
                                  'p': {'op': 'print', 'values': {'v': {'$expr': 'm.area'}}})"));
    check_words(shell("voxflow draw g.json").out,
                {R"(n0 [label="a\" -> x\nbox")", "n0 -> n1", "n1 -> n2 [style=dashed]"});
}

} // namespace
} // namespace voxflow::test

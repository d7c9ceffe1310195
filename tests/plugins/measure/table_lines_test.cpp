#include "measure/table_lines.hpp"
#include "support/support.hpp"

namespace voxflow::test {
namespace {

TEST_CASE("the first rows of a table are shown in aligned columns") {
    using plugins::measure::table_lines;
    using Lines = std::vector<std::string>;
    const Table table({{"n", Column::Integers{1, 200, 3}}, {"share", Column::Numbers{1.0 / 3, 2, 0}}});
    CHECK(table_lines(table, {.rows = 2}) == Lines{"  n     share", "  1  0.333333", "200         2", "(1 more)"});
    CHECK(table_lines(table, {.columns = Lines{"n"}}) == Lines{"  n", "  1", "200", "  3"});
    CHECK(table_lines(Table(table.layout())) == Lines{"n  share"});
    check_words(error_of([&] { table_lines(table, {.columns = Lines{"m"}}); }), {"\"m\"", "n, share"});
}

} // namespace
} // namespace voxflow::test

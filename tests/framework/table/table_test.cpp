#include "support/support.hpp"

#include <voxflow/table/table.hpp>

namespace voxflow::test {
namespace {

TEST_CASE("columns of different lengths are refused") {
    check_words(error_of([] { Table({{"a", Column::Integers{1}}, {"b", Column::Numbers{}}}); }), {"\"b\"", "rows"});
}

TEST_CASE("a table's chunks hold its rows") {
    Column::Integers cells(40000);
    cells.back() = 7;
    const Table table({{"a", cells}});
    Column::Integers joined;
    for (std::size_t index = 0; index < table.chunk_count(); ++index)
        std::ranges::copy(std::get<Column::Integers>(table.chunk(index)[0].values), std::back_inserter(joined));
    CHECK(table.chunk_count() > 1);
    CHECK(joined == cells);
}

} // namespace
} // namespace voxflow::test

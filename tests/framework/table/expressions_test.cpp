#include "support/support.hpp"

#include <voxflow/table/expressions.hpp>

#include <numeric>

namespace voxflow::test {
namespace {

/// Returns a table of several chunks, whose column `n` counts the rows.
Table counted_rows() {
    Column::Integers numbers(40000);
    std::iota(numbers.begin(), numbers.end(), 0);
    return Table({{"n", numbers},
                  {"half", Column::Numbers(numbers.size(), 0.5)},
                  {"no name", Column::Texts(numbers.size(), "text")}});
}

TEST_CASE("rows are chosen across chunks, and keep their order and columns") {
    const Table chosen = rows_where(counted_rows(), "mod(n, 2) == 1 && n > least", {{"least", 2}});
    REQUIRE(chosen.row_count() == 19999);
    const Columns whole = chosen.whole();
    Column::Integers expected;
    for (int row = 3; row < 40000; row += 2) expected.push_back(row);
    CHECK(std::get<Column::Integers>(whole[0].values) == expected);
    CHECK(std::get<Column::Texts>(whole[2].values).back() == "text");
    CHECK(std::get<Column::Integers>(chosen.chunk(1)[0].values).back() == 39999);
    CHECK(rows_where(counted_rows(), "0").whole().size() == 3);
}

TEST_CASE("a column is copied, or is of integers if all its values are whole") {
    const Datum::Object expressions{{"a[0]", "no name"}, {"b", "n * 100"}, {"c", "n > 39000 ? half : 1"}, {"d", 7}};
    const Columns last = calculated_columns(counted_rows(), expressions).chunk(2);
    CHECK(last[0].name == "a[0]");
    CHECK(std::get<Column::Texts>(last[0].values).back() == "text");
    CHECK(std::get<Column::Integers>(last[1].values).back() == 3999900);
    CHECK(std::get<Column::Numbers>(last[2].values).back() == 0.5);
    CHECK(std::get<Column::Integers>(last[3].values).back() == 7);
}

TEST_CASE("a faulty expression of columns says what it may name") {
    check_words(error_of([] { rows_where(counted_rows(), "hafl > 1"); }), {"hafl", "may name: n, half"});
    check_words(error_of([] { rows_where(counted_rows(), "a", {{"a", "b"}}); }), {"\"a\" must be a number"});
}

} // namespace
} // namespace voxflow::test

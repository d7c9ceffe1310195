#include "measure/statistics/summary.hpp"
#include "support/support.hpp"

namespace voxflow::test {
namespace {

using plugins::measure::summarize;

Table parts() {
    return Table({{"size", Column::Numbers{8, NAN, 1, 4, 2, 100}},
                  {"voxels", Column::Integers{1, 5, 1, 4, 4, 0}},
                  {"none", Column::Integers(6)},
                  {"debt", Column::Numbers{1, 1, -2, 1, 1, 1}},
                  {"name", Column::Texts(6)}});
}

TEST_CASE("a summary follows the weights, and leaves out NaN") {
    const auto weighted = summarize(parts(), {"size", "voxels"});
    CHECK(std::tuple(weighted.count, weighted.left_out, weighted.sum) == std::tuple(5, 1, 115));
    CHECK(std::tuple(weighted.min, weighted.max, weighted.mean) == std::tuple(1, 100, 3.3));
    CHECK(std::tuple(weighted.p10, weighted.median, weighted.p90) == std::tuple(1, 2, 4));
    const auto plain = summarize(parts(), {"size"});
    CHECK(std::tuple(plain.mean, plain.p10, plain.median, plain.p90) == std::tuple(23, 1, 4, 100));
    CHECK(std::isnan(summarize(parts(), {"size", "none"}).median));
}

TEST_CASE("a summary takes any number of chunks") {
    for (const std::size_t rows : {0, 200'000}) {
        const Table numbers = Table::chunked(rows, [](std::size_t begin, std::size_t end) {
            Column::Integers values;
            for (std::size_t row = begin; row < end; ++row) values.push_back(std::int64_t(row) + 1);
            return Columns{{"n", values}};
        });
        const auto found = summarize(numbers, {"n"});
        CHECK(found.sum == double(rows * (rows + 1)) / 2);
        CHECK((rows == 0 ? std::isnan(found.min) : found.p90 == 180'000));
    }
}

TEST_CASE("a summary refuses what is no column of numbers or no weight") {
    check_words(error_of([] { summarize(parts(), {"sise"}); }), {"sise", "no such column", "size, voxels, none, debt"});
    check_words(error_of([] { summarize(parts(), {"size", "name"}); }), {"\"weight\"", "text"});
    check_words(error_of([] { summarize(parts(), {"size", "debt"}); }), {"row 3", "-2", "debt"});
}

TEST_CASE("the scale of the weights does not decide a tie") {
    for (const double scale : {1.0, 0.1, 0.3, 0.7, 0.001, 0.027}) {
        const Table table(
            {{"size", Column::Numbers{1, 2, 3}}, {"volume", Column::Numbers{scale, 2 * scale, 3 * scale}}});
        CHECK(summarize(table, {"size", "volume"}).median == 2);
    }
}

} // namespace
} // namespace voxflow::test

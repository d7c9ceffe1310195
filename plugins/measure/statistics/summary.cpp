#include "measure/statistics/summary.hpp"

#include <voxflow/core/error.hpp>
#include <voxflow/core/work.hpp>

#include <cmath>

namespace voxflow::plugins::measure {
namespace {

/// Returns the place of the column that a parameter names.
std::size_t column_of_numbers(const Table& table, std::string_view parameter, const std::string& name) {
    const Columns& layout = table.layout();
    const auto found = std::ranges::find(layout, name, &Column::name);
    if (found != layout.end() && !std::holds_alternative<Column::Texts>(found->values))
        return std::size_t(found - layout.begin());
    std::string choices;
    for (const Column& column : layout)
        if (!std::holds_alternative<Column::Texts>(column.values))
            choices += (choices.empty() ? "" : ", ") + column.name;
    throw Error(R"("{}" is "{}", but {}; {})", parameter, name,
                found == layout.end() ? "the table has no such column" : "that column holds text",
                choices.empty() ? "it has no column of numbers" : "choose one of " + choices);
}

double number_at(const Column& column, std::size_t row) {
    if (const auto* integers = std::get_if<Column::Integers>(&column.values)) return double((*integers)[row]);
    return std::get<Column::Numbers>(column.values)[row];
}

struct WeightedValue {
    double value, weight;
};

/// Fills in those results that follow the weights, all of which are positive.
void weigh(std::vector<WeightedValue>& rows, Summary& summary) {
    if (rows.empty()) return;
    std::ranges::sort(rows, {}, [](const WeightedValue& row) { return std::pair(row.value, row.weight); });
    long double weight = 0, moment = 0;
    for (const WeightedValue& row : rows) {
        weight += row.weight;
        moment += (long double)row.weight * row.value;
    }
    // Weights such as volumes are rounded, which must not decide on which side of a tie a row falls.
    constexpr long double tolerance = 1e-12L;
    const auto percentile = [&](int tenths) {
        long double reached = 0;
        for (const WeightedValue& row : rows) {
            reached += row.weight;
            if (10 * reached >= tenths * weight * (1 - tolerance)) return row.value;
        }
        return rows.back().value;
    };
    summary.mean = double(moment / weight);
    summary.p10 = percentile(1);
    summary.median = percentile(5);
    summary.p90 = percentile(9);
}

} // namespace

Summary summarize(const Table& table, const SummaryOptions& options) {
    const std::size_t values = column_of_numbers(table, "column", options.column);
    const std::size_t weights = options.weight ? column_of_numbers(table, "weight", *options.weight) : values;
    require_memory(double(table.row_count()) * sizeof(WeightedValue), "sorting the column");
    std::vector<WeightedValue> rows;
    rows.reserve(table.row_count());
    Summary summary;
    long double sum = 0;
    const auto add_chunk = [&](const Columns& chunk) {
        for (std::size_t row = 0; row < chunk[values].size(); ++row) {
            const double value = number_at(chunk[values], row);
            if (std::isnan(value)) {
                ++summary.left_out;
                continue;
            }
            ++summary.count;
            const double weight = options.weight ? number_at(chunk[weights], row) : 1;
            if (!(weight >= 0 && std::isfinite(weight)))
                throw Error(R"(row {} has the weight {} in the column "{}"; weights must be finite and not negative)",
                            summary.count + summary.left_out, weight, chunk[weights].name);
            sum += value;
            summary.min = std::fmin(summary.min, value);
            summary.max = std::fmax(summary.max, value);
            if (weight > 0) rows.push_back({value, weight});
        }
    };
    in_order(
        table.chunk_count(), [&](std::size_t index) { return table.chunk(index); }, add_chunk);
    summary.sum = double(sum);
    weigh(rows, summary);
    return summary;
}

} // namespace voxflow::plugins::measure

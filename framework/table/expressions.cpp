#include "core/arithmetic.hpp"

#include <voxflow/core/error.hpp>
#include <voxflow/core/work.hpp>
#include <voxflow/table/expressions.hpp>

#include <fmt/format.h>

#include <numeric>

namespace voxflow {
namespace {

bool can_be_named(const Column& column) {
    const auto is_plain = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
    return !std::holds_alternative<Column::Texts>(column.values) && !column.name.empty() &&
           std::isdigit(static_cast<unsigned char>(column.name[0])) == 0 && std::ranges::all_of(column.name, is_plain);
}

std::size_t rows_in(const Columns& columns) { return columns.empty() ? 0 : columns.front().size(); }

/// Takes any rows out of a table, whose chunks start at known rows.
struct RowPicker {
    Table table;
    /// These are the first row of each chunk, and then the number of rows.
    std::vector<std::size_t> starts = {0};

    /// The rows must be in rising order.
    Columns pick(std::span<const std::size_t> rows) const {
        Columns picked = table.layout();
        while (!rows.empty()) {
            const auto end = std::ranges::upper_bound(starts, rows.front());
            const auto own = rows.first(std::size_t(std::ranges::lower_bound(rows, *end) - rows.begin()));
            const Columns chunk = table.chunk(std::size_t(end - starts.begin()) - 1);
            for (std::size_t column = 0; column < chunk.size(); ++column) {
                const auto copy = [&]<class Cells>(const Cells& cells) {
                    for (const std::size_t row : own)
                        std::get<Cells>(picked[column].values).push_back(cells[row - end[-1]]);
                };
                std::visit(copy, chunk[column].values);
            }
            rows = rows.subspan(own.size());
        }
        return picked;
    }
};

/// Makes one column of `calculated_columns`.
struct ColumnRule {
    std::string name;
    /// Without an expression, the column at this index is copied.
    std::size_t source = 0;
    std::optional<TableExpression> expression = {};
    bool is_whole = true;

    Column make(const Columns& rows) const {
        if (!expression) return {name, rows[source].values};
        Column::Numbers numbers = expression->of(rows);
        if (is_whole) return {name, Column::Integers(numbers.begin(), numbers.end())};
        return {name, std::move(numbers)};
    }
};

} // namespace

struct TableExpression::Compiled {
    core::Arithmetic arithmetic;
    /// The first variables have these values, and the others are these columns.
    std::vector<double> constants;
    std::vector<std::size_t> columns;
};

TableExpression::TableExpression(const std::string& text, const Columns& layout, const Datum::Object& constants) {
    core::Vocabulary vocabulary;
    std::vector<double> values;
    for (const Member& constant : constants) {
        if (!constant.value.number()) throw Error("the value \"{}\" must be a number", constant.name);
        vocabulary.variables.push_back(constant.name);
        values.push_back(*constant.value.number());
    }
    std::vector<std::size_t> columns;
    for (std::size_t index = 0; index < layout.size(); ++index) {
        const std::string& name = layout[index].name;
        if (!can_be_named(layout[index]) || std::ranges::find(constants, name, &Member::name) != constants.end())
            continue;
        vocabulary.variables.push_back(name);
        columns.push_back(index);
    }
    try {
        compiled_ = std::make_shared<Compiled>(Compiled{{text, vocabulary}, std::move(values), std::move(columns)});
    } catch (const Error& error) {
        throw Error("{}; it may name: {}", error.what(), fmt::join(vocabulary.variables, ", "));
    }
}

Column::Numbers TableExpression::of(const Columns& rows) const {
    if (rows_in(rows) == 0) return {};
    core::RowCalculator calculator(compiled_->arithmetic, rows_in(rows));
    std::size_t variable = 0;
    for (const double value : compiled_->constants) calculator.set(variable++, value);
    for (const std::size_t column : compiled_->columns) {
        const std::span<double> target = calculator.row(variable++);
        if (target.empty()) continue;
        if (const auto* whole = std::get_if<Column::Integers>(&rows[column].values))
            std::ranges::copy(*whole, target.begin());
        else std::ranges::copy(std::get<Column::Numbers>(rows[column].values), target.begin());
    }
    const std::span<const double> result = calculator.result();
    return {result.begin(), result.end()};
}

Table rows_where(const Table& table, const std::string& condition, const Datum::Object& constants) {
    const TableExpression expression(condition, table.layout(), constants);
    RowPicker picker{table};
    std::vector<std::size_t> kept;
    in_order(
        table.chunk_count(), [&](std::size_t index) { return expression.of(table.chunk(index)); },
        [&](const Column::Numbers& values) {
            for (std::size_t row = 0; row < values.size(); ++row)
                if (values[row] != 0) kept.push_back(picker.starts.back() + row);
            picker.starts.push_back(picker.starts.back() + values.size());
        });
    const std::size_t count = kept.size();
    return Table::chunked(count, [picker, kept = std::move(kept)](std::size_t begin, std::size_t end) {
        return picker.pick(std::span(kept).subspan(begin, end - begin));
    });
}

Table calculated_columns(const Table& table, const Datum::Object& expressions, const Datum::Object& constants) {
    const Columns& layout = table.layout();
    std::vector<ColumnRule> rules;
    for (const Member& member : expressions) {
        const std::string text = member.value.text();
        ColumnRule& rule = rules.emplace_back(ColumnRule{member.name});
        rule.source = std::size_t(std::ranges::find(layout, text, &Column::name) - layout.begin());
        if (rule.source == layout.size() || std::ranges::find(constants, text, &Member::name) != constants.end())
            rule.expression.emplace(text, layout, constants);
    }
    RowPicker picker{table};
    const auto is_whole = [](double value) { return std::abs(value) <= 0x1p53 && value == std::trunc(value); };
    in_order(
        table.chunk_count(), [&](std::size_t index) { return table.chunk(index); },
        [&](const Columns& rows) {
            for (ColumnRule& rule : rules)
                rule.is_whole =
                    rule.is_whole && rule.expression && std::ranges::all_of(rule.expression->of(rows), is_whole);
            picker.starts.push_back(picker.starts.back() + rows_in(rows));
        });
    return Table::chunked(table.row_count(), [picker, rules](std::size_t begin, std::size_t end) {
        std::vector<std::size_t> numbers(end - begin);
        std::iota(numbers.begin(), numbers.end(), begin);
        const Columns rows = picker.pick(numbers);
        Columns columns;
        for (const ColumnRule& rule : rules) columns.push_back(rule.make(rows));
        return columns;
    });
}

} // namespace voxflow

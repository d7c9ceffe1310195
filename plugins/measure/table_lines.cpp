#include "measure/table_lines.hpp"

#include "measure/facts.hpp"

#include <voxflow/core/error.hpp>

#include <fmt/format.h>

namespace voxflow::plugins::measure {

std::vector<std::string> table_lines(const Table& table, const LineOptions& options) {
    constexpr int digits = 6;
    std::vector<std::string> all;
    for (const Column& column : table.layout()) all.push_back(column.name);
    const Columns first = table.chunk_count() > 0 ? table.chunk(0) : table.layout();
    const std::size_t shown = first.empty() ? 0 : std::min(options.rows, first.front().size());

    std::vector<std::string> lines(1 + shown);
    for (const std::string& name : options.columns.value_or(all)) {
        const auto column = std::ranges::find(first, name, &Column::name);
        if (column == first.end())
            throw Error("the table has no column \"{}\"; \"columns\" may name: {}", name, fmt::join(all, ", "));
        std::vector<std::string> cells{display(name)};
        for (std::size_t row = 0; row < shown; ++row)
            std::visit([&](const auto& values) { cells.push_back(display(values[row], digits)); }, column->values);
        const std::size_t width = std::ranges::max(cells, {}, &std::string::size).size();
        for (std::size_t line = 0; line < lines.size(); ++line)
            lines[line] += fmt::format("{}{:>{}}", lines[line].empty() ? "" : "  ", cells[line], width);
    }
    if (shown < table.row_count()) lines.push_back(fmt::format("({} more)", table.row_count() - shown));
    return lines;
}

} // namespace voxflow::plugins::measure

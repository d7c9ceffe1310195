#pragma once

#include <voxflow/table/table.hpp>

#include <optional>

namespace voxflow::plugins::measure {

struct LineOptions {
    /// Without these names, all columns are shown.
    std::optional<std::vector<std::string>> columns = {};
    std::size_t rows = 20;
};

/// Returns a heading and the first rows of a table in aligned columns, and then a line that counts the other rows if
/// there are any. Throws for a column that the table lacks.
std::vector<std::string> table_lines(const Table& table, const LineOptions& options = {});

} // namespace voxflow::plugins::measure

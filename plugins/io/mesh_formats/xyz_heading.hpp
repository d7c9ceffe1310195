#pragma once

#include <voxflow/core/length_unit.hpp>

#include <string>
#include <vector>

namespace voxflow::plugins::io {

/// A heading gives each column a name, and may add a unit in brackets, as in "X [mm]".
struct ColumnName {
    std::string name;
    LengthUnit unit = LengthUnit::none;
};

/// Returns the names that the lines above a table of numbers give its `count` columns, or none if no line fits. A
/// comment counts only if it names x, y and z.
std::vector<ColumnName> column_names(std::string_view lines, std::size_t count);

/// Returns whether x, y and z are all among the names, in any letter case.
bool names_all_axes(const std::vector<ColumnName>& names);

} // namespace voxflow::plugins::io

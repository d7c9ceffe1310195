#pragma once

#include <string>
#include <vector>

namespace voxflow::plugins::io {

/// Returns the names that the lines above a table of numbers give its `count` columns, or none if no line fits. A
/// comment counts only if it names x, y and z.
std::vector<std::string> column_names(std::string_view lines, std::size_t count);

/// Returns whether x, y and z are all among the names, in any letter case.
bool names_all_axes(const std::vector<std::string>& names);

} // namespace voxflow::plugins::io

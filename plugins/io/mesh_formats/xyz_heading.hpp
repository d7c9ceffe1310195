#pragma once

#include <string>
#include <vector>

namespace voxflow::plugins::io {

/// The names that the lines above a table of numbers give its `count` columns; none if no line fits.
/// A comment counts only if it names x, y and z.
std::vector<std::string> column_names(std::string_view lines, std::size_t count);

bool names_all_axes(const std::vector<std::string>& names);

} // namespace voxflow::plugins::io

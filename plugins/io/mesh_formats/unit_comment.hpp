#pragma once

#include <voxflow/core/length_unit.hpp>

#include <string>

namespace voxflow::plugins::io {

/// Returns a line such as "# unit: mm", which starts with the format's `mark` for a comment. It is empty for no unit.
std::string unit_comment(std::string_view mark, LengthUnit unit);

/// Returns the unit that a comment without its mark names, as "unit: mm" and "Units = Microns" do, or else `none`.
LengthUnit unit_in_comment(std::string_view comment);

/// Returns the unit that is named by one of the `#` comments at the start of a text or by its last line, or `none`.
LengthUnit unit_in_outer_comments(std::string_view text);

} // namespace voxflow::plugins::io

#pragma once

#include <voxflow/core/datum.hpp>

namespace voxflow::plugins::measure {

/// Returns the message with each `{name}` of the values replaced by that value, in six digits. Other braces stay, and
/// so may be part of a file's name.
std::string with_values(std::string_view message, const Datum::Object& values);

} // namespace voxflow::plugins::measure

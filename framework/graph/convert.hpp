#pragma once

#include "core/declaration.hpp"

/// These functions convert what a user wrote to what an operator declared. The message of an error completes the
/// sentence `parameter "min" …`.
namespace voxflow::graph {

/// Returns the number that a text spells, if it spells one. Blanks round it and a plus sign are allowed.
std::optional<Datum> number_in(std::string_view text);
/// Returns the value of a flag, or of a text that means one: true, false, yes, no, on or off, in any letter case.
std::optional<bool> flag_in(const Datum& datum);

/// Tells whether a datum stands for "not given". Null always does. For any type but text, "null" and "" do too.
bool is_absent(const Datum& datum, const detail::ParameterType& type);

/// Returns the datum in the one form that `ParameterTraits` reads. Text is parsed as the type asks.
Datum converted(const Datum& datum, const detail::ParameterType& type);
/// Converts the datum likewise, and throws unless it is within the parameter's limits and choices.
Datum converted_and_checked(const Datum& datum, const detail::ParameterSpec& spec);

} // namespace voxflow::graph

#pragma once

#include "core/declaration.hpp"

/// From what a user wrote to what an operator declared. Errors complete the sentence `parameter "min" …`.
namespace voxflow::graph {

/// A number written as text, with blanks round it or a plus sign.
std::optional<Datum> number_in(std::string_view text);
/// A flag, or text that means one: true, false, yes, no, on, off in any letter case.
std::optional<bool> flag_in(const Datum& datum);

/// Whether this stands for "not given": null, and for anything but text also "null" and the empty text.
bool is_absent(const Datum& datum, const detail::ParameterType& type);

/// The datum in the one form that `ParameterTraits` reads. Text is parsed as the type asks.
Datum converted(const Datum& datum, const detail::ParameterType& type);
/// The same, within the parameter's limits and choices.
Datum converted_and_checked(const Datum& datum, const detail::ParameterSpec& spec);

} // namespace voxflow::graph

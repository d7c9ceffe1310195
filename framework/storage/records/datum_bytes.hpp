#pragma once

#include <voxflow/core/datum.hpp>

namespace voxflow::storage {

/// Appends a datum as bytes. Unlike JSON, these tell all values apart, NaN and the infinities too.
void append_datum(const Datum& datum, std::string& bytes);
/// Takes such a datum off the front of `bytes`.
Datum take_datum(std::string_view& bytes);

} // namespace voxflow::storage

#pragma once

#include <voxflow/core/datum.hpp>
#include <voxflow/mesh/mesh.hpp>
#include <voxflow/table/table.hpp>
#include <voxflow/volume/volume.hpp>

namespace voxflow::plugins::measure {

Datum::Object facts_of(const Mesh& mesh);
Datum::Object facts_of(const Volume& volume);

/// Returns the facts as a table of one row. A flag becomes 0 or 1, and a vector becomes three columns, such as `min_x`,
/// `min_y` and `min_z`.
Table table_of(const Datum::Object& facts);

/// Formats a value for people to read: numbers have so many digits, and text stays on one line.
std::string display(const Datum& value, int digits = 9);

} // namespace voxflow::plugins::measure

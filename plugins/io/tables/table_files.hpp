#pragma once

#include <voxflow/core/files.hpp>
#include <voxflow/table/table_format.hpp>

namespace voxflow::plugins::io {

/// Writes CSV by RFC 4180, but with line feeds. Text that a spreadsheet would run as a formula gets an apostrophe in
/// front.
void write_csv(const Table& table, File& file);

/// Writes a list with an object for each row. NaN and infinity become null.
void write_json(const Table& table, File& file);

TableFormat csv_format();
TableFormat json_format();

} // namespace voxflow::plugins::io

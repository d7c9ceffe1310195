#pragma once

#include <voxflow/storage/decoders.hpp>

/// Users compress a header's data file and leave the header as it is. These functions find such a file.
namespace voxflow::plugins::io {

/// Returns the path, or that of a compressed file beside it if only that exists. Its name has .gz, .Z or .bz2 added.
std::filesystem::path plain_or_compressed(const std::filesystem::path& path);

/// Returns how a whole file is compressed, if its name and its first bytes both say so, and otherwise `raw`. Throws for
/// the LZW data of the program `compress`.
Encoding compression_of(const File& file);

} // namespace voxflow::plugins::io

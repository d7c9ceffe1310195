#pragma once

#include <voxflow/core/files.hpp>

/// 128-bit XXH3 hashes, as 32 hexadecimal digits.
namespace voxflow::storage {

std::string digest(std::string_view bytes);
/// Of a file's first `size` bytes, which all threads and ranks read their share of.
std::string digest(const File& file, std::uint64_t size);

} // namespace voxflow::storage

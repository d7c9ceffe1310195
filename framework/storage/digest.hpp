#pragma once

#include <voxflow/core/files.hpp>

/// A digest is a 128-bit XXH3 hash, written as 32 hexadecimal digits.
namespace voxflow::storage {

std::string digest(std::string_view bytes);
/// Returns the digest of a file's first `size` bytes. All threads and ranks read their share of them.
std::string digest(const File& file, std::uint64_t size);

} // namespace voxflow::storage

#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

namespace voxflow::storage {

constexpr std::string_view cache_entry_suffix = ".vxcache";

/// Counts a new entry of a cache. If the folder has outgrown `max_bytes`, the entries that were used longest ago go.
/// Over many calls, from any number of processes, the time for each does not grow with the number of entries.
void count_cache_entry(const std::filesystem::path& folder, std::int64_t bytes, std::int64_t max_bytes);

} // namespace voxflow::storage

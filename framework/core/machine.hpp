#pragma once

#include <cstdint>

namespace voxflow::core {

/// Returns the machine's memory, or the limit of the process's control group if that is lower.
std::int64_t machine_memory();

/// Returns what the process has in memory now.
std::int64_t resident_bytes();
std::int64_t peak_resident_bytes();

} // namespace voxflow::core

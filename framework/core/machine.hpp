#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

namespace voxflow::core {

/// Holds what a container or a batch system allows a process, through its control groups.
struct Allowance {
    /// Past this many bytes, the process is killed or slowed down.
    std::optional<std::int64_t> memory;
    /// The process gets the time of so many cores, rounded up.
    std::optional<int> cores;

    /// Reads the control groups of versions 1 and 2 from `proc` and `sys` below a root folder.
    static Allowance read(const std::filesystem::path& root = "/");
};

/// Returns the machine's memory, or the process's allowance if that is lower.
std::int64_t machine_memory();

/// Returns what the process has in memory now.
std::int64_t resident_bytes();
/// Returns the most that this program has had in memory, without what the process had before it was started.
std::int64_t peak_resident_bytes();

} // namespace voxflow::core

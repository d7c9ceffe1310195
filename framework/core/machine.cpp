#include "core/machine.hpp"

#include <unistd.h>

#include <cmath>
#include <fstream>

namespace fs = std::filesystem;

namespace voxflow::core {
namespace {

/// Returns the number that a file starts with. A limit that is not set reads "max" or -1, and gives nothing.
std::optional<std::int64_t> limit_in(std::istream&& file) {
    std::int64_t limit = 0;
    return file >> limit && limit > 0 ? std::optional(limit) : std::nullopt;
}

template <class Number>
void lower(std::optional<Number>& least, std::optional<Number> limit) {
    if (limit && (!least || *limit < *least)) least = limit;
}

/// A group may use `quota` microseconds of processor time in each `period`.
std::optional<int> cores_of(const fs::path& group) {
    double quota = 0, period = 0;
    if (!(std::ifstream(group / "cpu.max") >> quota >> period)) {
        std::ifstream(group / "cpu.cfs_quota_us") >> quota;
        std::ifstream(group / "cpu.cfs_period_us") >> period;
    }
    if (quota <= 0 || period <= 0) return std::nullopt;
    return int(std::min(std::ceil(quota / period), 1e6));
}

void lower_to_group(Allowance& allowance, const fs::path& group) {
    for (const char* name : {"memory.max", "memory.high", "memory.limit_in_bytes"})
        lower(allowance.memory, limit_in(std::ifstream(group / name)));
    lower(allowance.cores, cores_of(group));
}

} // namespace

Allowance Allowance::read(const fs::path& root) {
    Allowance allowance;
    std::ifstream groups(root / "proc/self/cgroup");
    for (std::string id, controllers, group;
         std::getline(groups, id, ':') && std::getline(groups, controllers, ':') && std::getline(groups, group);) {
        // Version 2 has one tree and names no controllers. Version 1 has a tree that is named after each set of them.
        const std::string listed = ',' + controllers + ',';
        if (!controllers.empty() && listed.find(",memory,") == std::string::npos &&
            listed.find(",cpu,") == std::string::npos)
            continue;
        // The limit of each group above the process's own binds too.
        for (fs::path path = group;; path = path.parent_path()) {
            lower_to_group(allowance, root / "sys/fs/cgroup" / controllers / path.relative_path());
            if (!path.has_relative_path()) break;
        }
    }
    return allowance;
}

std::int64_t machine_memory() {
    const std::int64_t installed = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
    return std::min(installed, Allowance::read().memory.value_or(installed));
}

std::int64_t resident_bytes() {
    std::int64_t size = 0, resident = 0;
    std::ifstream("/proc/self/statm") >> size >> resident;
    return resident * sysconf(_SC_PAGESIZE);
}

std::int64_t peak_resident_bytes() {
    // The peak of `getrusage` would not do, since it outlives `exec` and so includes that of the parent.
    std::ifstream status("/proc/self/status");
    for (std::string line; std::getline(status, line);)
        if (line.starts_with("VmHWM:")) return std::stoll(line.substr(line.find(':') + 1)) * 1024;
    return resident_bytes();
}

} // namespace voxflow::core

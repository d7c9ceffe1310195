#include "core/machine.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

namespace voxflow::core {

std::int64_t machine_memory() {
    std::int64_t least = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
    std::ifstream groups("/proc/self/cgroup");
    for (std::string id, controllers, group;
         std::getline(groups, id, ':') && std::getline(groups, controllers, ':') && std::getline(groups, group);) {
        if (!controllers.empty() && controllers != "memory") continue;
        const bool version_1 = !controllers.empty();
        // The limit of each group above the process's own binds too.
        for (std::filesystem::path path = group;; path = path.parent_path()) {
            std::ifstream file((version_1 ? "/sys/fs/cgroup/memory" : "/sys/fs/cgroup") / path.relative_path() /
                               (version_1 ? "memory.limit_in_bytes" : "memory.max"));
            if (std::int64_t limit = 0; file >> limit) least = std::min(least, limit);
            if (!path.has_relative_path()) break;
        }
    }
    return least;
}

std::int64_t resident_bytes() {
    std::int64_t size = 0, resident = 0;
    std::ifstream("/proc/self/statm") >> size >> resident;
    return resident * sysconf(_SC_PAGESIZE);
}

std::int64_t peak_resident_bytes() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss * 1024;
}

} // namespace voxflow::core

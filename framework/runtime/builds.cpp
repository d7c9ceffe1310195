#include "runtime/builds.hpp"

#include "core/files.hpp"
#include "core/running_node.hpp"
#include "loader/locations.hpp"
#include "storage/digest.hpp"

#include <map>
#include <mutex>

namespace voxflow::runtime {

std::string build_of(const std::filesystem::path& library) {
    static std::mutex mutex;
    static std::map<std::string, std::string> builds;
    {
        const std::lock_guard lock(mutex);
        if (const auto found = builds.find(library); found != builds.end()) return found->second;
    }
    const File file = core::open_unwatched(library);
    // The nested call leaves the lockstep, since each rank has a library of its own.
    const std::string build =
        core::compute_as(core::current_node(), [&] { return storage::digest(file, file.size()); });
    const std::lock_guard lock(mutex);
    return builds.emplace(library, build).first->second;
}

std::string own_build() {
    static const std::filesystem::path conversions = loader::own_library().parent_path() / "libvoxflow_vdb.so";
    static const bool has_conversions = exists(conversions);
    return storage::digest(build_of(loader::own_library()) + (has_conversions ? build_of(conversions) : ""));
}

} // namespace voxflow::runtime

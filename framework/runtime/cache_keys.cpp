#include "runtime/cache_keys.hpp"

#include "loader/locations.hpp"
#include "storage/datum_bytes.hpp"
#include "storage/digest.hpp"

#include <sys/stat.h>

namespace voxflow::runtime {

CacheKeys::Stamp CacheKeys::stamp_of(const std::filesystem::path& path) {
    struct stat status {};
    if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return {};
    return {std::int64_t(status.st_ino), status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
}

std::string CacheKeys::content_of(const std::filesystem::path& path) {
    {
        const std::lock_guard lock(mutex_);
        if (const auto found = files_.find(path); found != files_.end()) return found->second.digest;
    }
    // A folder or a glob has no content of its own. It counts by the files that its reader names.
    Known known{stamp_of(path), "no file"};
    if (known.stamp.front() != 0) {
        const File file = File::open(path);
        known.digest = storage::digest(file, file.size());
    }
    const std::lock_guard lock(mutex_);
    return files_.emplace(path, std::move(known)).first->second.digest;
}

std::string CacheKeys::of(const detail::NodeCall& call) {
    const detail::Declaration& declaration = *call.node.declaration;
    std::string bytes = to_bytes(call.input_keys);
    for (const auto& keys : call.input_keys)
        if (std::ranges::any_of(keys, &std::string::empty)) return {};
    serialise(declaration.name, bytes);
    storage::append_datum(call.arguments.values, bytes);
    std::vector<std::filesystem::path> files{loader::own_library()};
    if (const auto conversions = loader::own_library().parent_path() / "libvoxflow_vdb.so"; exists(conversions))
        files.push_back(conversions);
    if (!declaration.library.empty()) files.push_back(declaration.library);
    const auto paths = call.node.paths(detail::BaseType::input_path);
    files.insert(files.end(), paths.begin(), paths.end());
    if (!paths.empty())
        for (const auto& library : call.arguments.catalog->format_libraries()) files.push_back(library);
    for (const auto& path : files) bytes += content_of(path);
    return storage::digest(bytes);
}

std::string CacheKeys::with_named_files(const std::string& key, const std::set<std::filesystem::path>& files) {
    std::string bytes = key;
    for (const auto& path : files) bytes += to_bytes(path.string()) + content_of(path);
    return storage::digest(bytes);
}

bool CacheKeys::files_unchanged() const {
    const std::lock_guard lock(mutex_);
    return std::ranges::all_of(files_, [](const auto& file) { return stamp_of(file.first) == file.second.stamp; });
}

} // namespace voxflow::runtime

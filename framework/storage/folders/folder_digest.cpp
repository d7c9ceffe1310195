#include "storage/folders/folder_digest.hpp"

#include "core/files.hpp"
#include "storage/digest.hpp"

#include <voxflow/core/work.hpp>

#include <fmt/core.h>

#include <sys/stat.h>

#include <set>

namespace voxflow::storage {
namespace {

using FileDigest = std::function<std::string(const std::filesystem::path&, const struct stat&)>;

/// Follows links, except into a folder that it is within already.
std::string digest_of_tree(const std::filesystem::path& path, const FileDigest& digest_of_file,
                           std::set<std::pair<dev_t, ino_t>> within) {
    struct stat status {};
    if (stat(path.c_str(), &status) != 0) return "absent";
    if (S_ISREG(status.st_mode)) return digest_of_file(path, status);
    if (!S_ISDIR(status.st_mode) || !within.emplace(status.st_dev, status.st_ino).second) return "no file";
    std::vector<std::string> names;
    std::error_code error;
    for (std::filesystem::directory_iterator entry(path, error), end; !error && entry != end; entry.increment(error))
        names.push_back(entry->path().filename());
    std::ranges::sort(names);
    std::string whole = error.message();
    for (const std::string& name : names) {
        check_cancelled();
        whole = digest(fmt::format("{}/{}/{}", whole, name, digest_of_tree(path / name, digest_of_file, within)));
    }
    return whole;
}

} // namespace

std::string digest_of_statuses(const std::filesystem::path& folder) {
    const auto of_status = [](const std::filesystem::path&, const struct stat& status) {
        return fmt::format("{} {} {}.{}", status.st_ino, status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
    };
    return digest_of_tree(folder, of_status, {});
}

std::string digest_of_contents(const std::filesystem::path& folder) {
    const auto of_content = [](const std::filesystem::path& path, const struct stat& status) {
        return digest(core::open_unwatched(path), std::uint64_t(status.st_size));
    };
    return digest_of_tree(folder, of_content, {});
}

} // namespace voxflow::storage

#include "core/descriptors.hpp"

#include <voxflow/core/error.hpp>
#include <voxflow/storage/input_folder.hpp>

#include <fcntl.h>

#include <algorithm>

namespace voxflow {

InputFolder::InputFolder(std::filesystem::path path) : path_(std::move(path)) {
    clock_gettime(CLOCK_REALTIME, &start_);
}

void InputFolder::require_unchanged(const std::filesystem::path& path, const timespec& changed) const {
    // A time that is still to come is from another machine's clock, and says nothing.
    if (std::pair(changed.tv_sec, changed.tv_nsec) > std::pair(start_.tv_sec, start_.tv_nsec) &&
        changed.tv_sec <= std::time(nullptr) + 1)
        throw Error("{}: it was changed during the run; run again when no other program writes it", path.string());
}

void InputFolder::require_absent(const std::string& name, int cause) const {
    std::filesystem::path path = path_ / name;
    if (cause != ENOENT) throw Error("{}: cannot be read: {}", path.string(), core::cause_of(cause));
    // Removing a file changes its folder, so the nearest thing that is still there tells.
    struct stat status {};
    for (std::filesystem::path rest = name; lstat(path.c_str(), &status) != 0; path = path_ / rest) {
        if (rest.empty()) throw Error("{}: the folder was moved or removed during the run", path_.string());
        rest = rest.parent_path();
    }
    if (S_ISLNK(status.st_mode) && stat(path.c_str(), &status) != 0)
        throw Error("{}: cannot be read: it is a link that leads nowhere", path.string());
    require_unchanged(path, status.st_ctim);
}

bool InputFolder::has(const std::string& name) const {
    if (struct stat status{}; stat((path_ / name).c_str(), &status) == 0) return true;
    require_absent(name, errno);
    return false;
}

bool InputFolder::read(const std::string& name, const std::function<void(const File&)>& use) const {
    const std::filesystem::path path = path_ / name;
    // Without O_NONBLOCK, opening a pipe would wait for its writer.
    const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) {
        require_absent(name, errno);
        return false;
    }
    const File file(descriptor, path.string());
    const auto check = [&] {
        struct stat status {};
        if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode))
            throw Error("{}: is no regular file", file.name());
        require_unchanged(path, status.st_ctim);
    };
    check();
    use(file);
    check();
    return true;
}

std::vector<std::string> InputFolder::list(const std::string& name) const {
    const std::filesystem::path path = path_ / name;
    std::vector<std::string> names;
    std::error_code error;
    for (std::filesystem::directory_iterator entry(path, error), end; !error && entry != end; entry.increment(error))
        names.push_back(entry->path().filename());
    if (error) require_absent(name, error.value());
    else if (struct stat status{}; stat(path.c_str(), &status) == 0) require_unchanged(path, status.st_ctim);
    std::ranges::sort(names);
    return names;
}

} // namespace voxflow

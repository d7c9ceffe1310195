#include "core/input_watch.hpp"

#include "core/descriptors.hpp"

#include <voxflow/core/error.hpp>

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>

namespace voxflow::core {
namespace {

bool is_same_time(const timespec& a, const timespec& b) { return a.tv_sec == b.tv_sec && a.tv_nsec == b.tv_nsec; }

/// Returns what the status says has happened to a file's content, or an empty text.
std::string_view change_between(const struct stat& before, const struct stat& after) {
    if (!is_same_file(before, after)) return "replaced";
    return before.st_size == after.st_size && is_same_time(before.st_mtim, after.st_mtim) ? "" : "changed";
}

/// Returns whether the status has been set though the permissions, the owners and the links are as they were.
bool is_touched_without_cause(const struct stat& before, const struct stat& after) {
    return !is_same_time(before.st_ctim, after.st_ctim) && before.st_mode == after.st_mode &&
           before.st_uid == after.st_uid && before.st_gid == after.st_gid && before.st_nlink == after.st_nlink;
}

std::string message_of_change(const std::filesystem::path& path, std::string_view change) {
    return fmt::format("{}: the file was {} during the run; run again when no other program writes it", path.string(),
                       change);
}

/// Each place may cost a seek, so the many files of a stack of slices get fewer of them.
std::size_t places_for_file(std::size_t files_before) {
    return std::clamp<std::size_t>(128 / (files_before + 1), 1, 32);
}

/// Returns a hash of the page in the middle of each of so many equal parts of a file.
std::size_t hash_of_places(int descriptor, std::size_t size, std::size_t places) {
    constexpr std::size_t page = 4096;
    const std::size_t part = std::max(page, (size + places - 1) / places);
    std::string bytes;
    for (std::size_t start = 0; start < size; start += part) {
        std::array<char, page> buffer{};
        const ssize_t count = pread(descriptor, buffer.data(), page, off_t(start + (part - page) / 2));
        if (count > 0) bytes.append(buffer.data(), std::size_t(count));
    }
    return std::hash<std::string>()(bytes);
}

/// The descriptor is negative if the file cannot be opened.
File try_to_open(const std::filesystem::path& path) {
    return {open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK), path.string()};
}

} // namespace

void InputWatch::add_named(const std::filesystem::path& path, std::size_t node) {
    // A pipe is not opened, since its writer would take that for the reader.
    if (std::error_code error; !is_regular_file(path, error)) return;
    const File file = try_to_open(path);
    add({path, node, true}, file.descriptor());
}

void InputWatch::add_opened(const std::filesystem::path& path, int descriptor, std::size_t node) {
    add({path, node, false}, descriptor);
}

void InputWatch::add(Watched file, int descriptor) {
    // The paths that `File::path` gives are in /proc, and mean another file once that one is closed.
    if (file.path.native().starts_with("/proc/") || fstat(descriptor, &file.status) != 0) return;
    const std::string absolute_path = absolute(file.path);
    std::unique_lock lock(mutex_);
    if (!by_absolute_path_.contains(absolute_path)) {
        file.places = places_for_file(by_absolute_path_.size());
        lock.unlock();
        file.hash_of_places = hash_of_places(descriptor, std::size_t(file.status.st_size), file.places);
        lock.lock();
    }
    Watched& first = by_absolute_path_.try_emplace(absolute_path, file).first->second;
    first.is_named = first.is_named || file.is_named;
    if (const std::string_view change = change_between(first.status, file.status); !change.empty())
        throw Error("{}", message_of_change(file.path, change));
}

std::optional<InputWatch::Finding> InputWatch::finding_for(const std::string& absolute_path, const Watched& file) {
    // The file is opened first, since NFS then asks its server for the status.
    const File opened = try_to_open(absolute_path);
    struct stat status {};
    if (stat(absolute_path.c_str(), &status) != 0) {
        if (!file.is_named) return std::nullopt;
        return Finding{file.node, message_of_change(file.path, "moved or removed")};
    }
    if (const std::string_view change = change_between(file.status, status); !change.empty())
        return Finding{file.node, message_of_change(file.path, change)};
    if (opened.descriptor() >= 0 &&
        hash_of_places(opened.descriptor(), std::size_t(status.st_size), file.places) != file.hash_of_places)
        return Finding{file.node, message_of_change(file.path, "changed")};
    if (!is_touched_without_cause(file.status, status)) return std::nullopt;
    return Finding{file.node,
                   fmt::format("{}: the file was touched during the run, but seems to be the same; run again if a "
                               "program may have written to it and set its time back",
                               file.path.string()),
                   false};
}

std::vector<InputWatch::Finding> InputWatch::findings() const {
    const std::lock_guard lock(mutex_);
    std::vector<Finding> all;
    for (const auto& [absolute_path, file] : by_absolute_path_)
        if (auto finding = finding_for(absolute_path, file)) all.push_back(std::move(*finding));
    return all;
}

} // namespace voxflow::core

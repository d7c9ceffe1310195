#include "storage/outputs.hpp"

#include "core/paths.hpp"

#include <voxflow/core/error.hpp>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <climits>
#include <cstring>
#include <fstream>
#include <random>

namespace fs = std::filesystem;

namespace voxflow::storage {
namespace {

[[noreturn]] void refuse(const std::string& name, std::string_view cause) {
    throw Error("{}: cannot be written: {}", name, cause);
}

fs::path hidden_name_in(const fs::path& folder) {
    std::random_device random;
    return folder / fmt::format(".voxflow-{:08x}{:08x}", random(), random());
}

fs::path linked_in(const fs::path& folder, const File& file) {
    fs::path name = hidden_name_in(folder);
    if (linkat(AT_FDCWD, file.path().c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) != 0)
        refuse(file.name(), std::strerror(errno));
    return name;
}

fs::path nearest_existing_folder(const fs::path& target) {
    std::error_code error;
    fs::path folder = target.parent_path();
    while (!fs::exists(folder, error) && folder.has_relative_path()) folder = folder.parent_path();
    return folder;
}

void copy_to_stream(const File& file, const fs::path& target) {
    if (file.size() == 0) return;
    std::ofstream out(target, std::ios::binary | std::ios::app);
    if (!(out << std::ifstream(file.path(), std::ios::binary).rdbuf() << std::flush))
        refuse(file.name(), std::strerror(errno));
}

} // namespace

File& Outputs::create(const fs::path& path) {
    const std::lock_guard lock(mutex_);
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (fs::is_directory(status) || !path.has_filename()) refuse(path, "it is a folder");
    if (fs::is_other(status) || path == "/dev/stdout" || path == "/dev/stderr") {
        File scratch = File::scratch();
        return drafts_.emplace_back(Draft{File(dup(scratch.descriptor()), path), path, {}, true}).file;
    }
    if (fs::exists(status) && access(path.c_str(), W_OK) != 0) refuse(path, std::strerror(errno));

    if (!fs::status_known(status)) refuse(path, error.message());
    const fs::path target = core::resolved(path);
    if (std::ranges::find(reserved_, target) != reserved_.end()) refuse(path, "it is the file of the report");
    if (target.filename().native().size() > NAME_MAX) refuse(path, std::strerror(ENAMETOOLONG));
    for (const Draft& draft : drafts_)
        if (draft.target == target) refuse(path, "this run writes it twice");
    const fs::path folder = nearest_existing_folder(target);

    fs::path hidden_name;
    int descriptor = open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
    if (descriptor < 0 && errno == EOPNOTSUPP) {
        hidden_name = hidden_name_in(folder);
        descriptor = open(hidden_name.c_str(), O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, 0666);
    }
    if (descriptor < 0) refuse(path, std::strerror(errno));
    if (fs::exists(status)) fchmod(descriptor, mode_t(status.permissions() & fs::perms::all));
    return drafts_.emplace_back(Draft{File(descriptor, path), target, hidden_name}).file;
}

fs::path Outputs::name_for_others(const File& file) {
    const std::lock_guard lock(mutex_);
    const auto draft = std::ranges::find(drafts_, &file, [](const Draft& one) { return &one.file; });
    if (draft == drafts_.end() || draft->to_stream) return {};
    if (draft->hidden_name.empty()) draft->hidden_name = linked_in(nearest_existing_folder(draft->target), file);
    return draft->hidden_name;
}

void Outputs::reserve(const fs::path& path) { reserved_.push_back(core::resolved(path)); }

void Outputs::send_streams() {
    for (const Draft& draft : drafts_)
        if (draft.to_stream) copy_to_stream(draft.file, draft.target);
}

std::vector<std::string> Outputs::commit() {
    const std::lock_guard lock(mutex_);
    // All that is likely to fail comes first, while no earlier file has been touched.
    for (const Draft& draft : drafts_) {
        std::error_code error;
        if (!draft.to_stream) fs::create_directories(draft.target.parent_path(), error);
        if (error) refuse(draft.file.name(), error.message());
    }
    for (Draft& draft : drafts_) {
        if (draft.to_stream) continue;
        if (fs::is_directory(draft.target)) refuse(draft.file.name(), "it is a folder");
        // NFS reports a failed write only when a descriptor is closed.
        if (close(dup(draft.file.descriptor())) != 0) refuse(draft.file.name(), std::strerror(errno));
        if (draft.hidden_name.empty()) draft.hidden_name = linked_in(draft.target.parent_path(), draft.file);
    }
    std::vector<std::string> written;
    for (Draft& draft : drafts_) {
        if (!draft.to_stream && rename(draft.hidden_name.c_str(), draft.target.c_str()) != 0)
            refuse(draft.file.name(), std::strerror(errno));
        draft.hidden_name.clear();
        written.push_back(draft.file.name());
    }
    drafts_.clear();
    return written;
}

void Outputs::discard() {
    const std::lock_guard lock(mutex_);
    for (Draft& draft : drafts_)
        if (!draft.hidden_name.empty()) unlink(std::exchange(draft.hidden_name, {}).c_str());
}

} // namespace voxflow::storage

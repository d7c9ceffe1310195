#include "storage/folders/folder_draft.hpp"

#include "core/descriptors.hpp"
#include "storage/flush.hpp"

#include <voxflow/core/error.hpp>

#include <fcntl.h>
#include <unistd.h>

namespace fs = std::filesystem;

namespace voxflow::storage {
namespace {

/// Returns why the folder is not purely one of this kind, or an empty text.
std::string objection_to(const fs::path& folder, const FolderKind& kind) {
    if (fs::is_empty(folder)) return {};
    if (std::ranges::none_of(kind.marks, [&](const std::string& mark) { return fs::is_regular_file(folder / mark); }))
        return fmt::format("it is a folder, but no {}", kind.name);
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
        const fs::path name = entry.path().lexically_relative(folder);
        if (entry.is_symlink() || !(entry.is_directory() || (entry.is_regular_file() && kind.owns(folder, name))))
            return fmt::format("it holds {}, which is no part of a {}", name.string(), kind.name);
    }
    return {};
}

} // namespace

void require_replaceable(const fs::path& target, const FolderKind& kind, const std::string& name) {
    std::string objection;
    try {
        const fs::file_status status = fs::status(target);
        if (!fs::exists(status)) return;
        objection = fs::is_directory(status) ? objection_to(target, kind)
                                             : fmt::format("it is a file, and a {} is a folder", kind.name);
    } catch (const fs::filesystem_error& error) {
        throw Error("{}: cannot be written: {}", name, error.code().message());
    }
    if (!objection.empty())
        throw Error("{}: is not replaced, since {}; move that away, or choose another name", name, objection);
    if (access(target.c_str(), W_OK) != 0) throw Error("{}: cannot be written: {}", name, core::cause_of(errno));
}

FolderDraft::FolderDraft(const fs::path& parent, const std::string& name) : name_(name) {
    HiddenFile hidden = make_hidden_file(parent, name);
    hidden_file_ = std::move(hidden.path);
    lock_ = std::move(hidden.lock);
    std::error_code error;
    fs::create_directories(path(), error);
    if (!error) return;
    remove_hidden(hidden_file_);
    throw Error("{}: cannot be written: {}", name, error.message());
}

FolderDraft::~FolderDraft() { remove_hidden(hidden_file_); }

void FolderDraft::flush(const std::atomic<bool>& cancelled) const {
    constexpr std::size_t batch_size = 1024;
    std::vector<fs::path> batch{path()};
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path())) {
        if (cancelled) return;
        batch.push_back(entry.path());
        if (batch.size() == batch_size) flush_paths(std::exchange(batch, {}), name_);
    }
    flush_paths(batch, name_);
}

void FolderDraft::show_life(const fs::path& draft) {
    utimensat(AT_FDCWD, draft.parent_path().replace_extension().c_str(), nullptr, 0);
}

} // namespace voxflow::storage

#pragma once

#include "storage/hidden_files.hpp"

#include <voxflow/storage/output_folder.hpp>

namespace voxflow::storage {

/// Throws unless a folder of this kind may take the place of whatever is at `target`. Messages call it `name`.
void require_replaceable(const std::filesystem::path& target, const FolderKind& kind, const std::string& name);

/// Holds an output folder while it is written. A folder cannot be locked on every file system, so it lies beside a
/// hidden file that is, and is removed with that file.
class FolderDraft {
public:
    /// Makes an empty draft within the folder `parent`. Messages call it `name`.
    FolderDraft(const std::filesystem::path& parent, const std::string& name);
    FolderDraft(const FolderDraft&) = delete;
    FolderDraft& operator=(const FolderDraft&) = delete;
    /// Removes the draft or, if that has taken its place, the earlier folder.
    ~FolderDraft();

    std::filesystem::path path() const { return folder_beside(hidden_file_) / "new"; }
    /// Returns a free name for the earlier folder, which is removed in the same way.
    std::filesystem::path spare_path() const { return folder_beside(hidden_file_) / "earlier"; }

    /// Waits until the disk has all files and folders of the draft, or until `cancelled` is set.
    void flush(const std::atomic<bool>& cancelled) const;
    /// Tells runs on other machines, which may not see the lock, that the draft at this path is not idle.
    static void show_life(const std::filesystem::path& draft);

private:
    std::string name_;
    std::filesystem::path hidden_file_;
    FileLock lock_;
};

} // namespace voxflow::storage

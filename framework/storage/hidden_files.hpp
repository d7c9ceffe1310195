#pragma once

#include <voxflow/core/files.hpp>

#include <memory>
#include <optional>

/// An output that needs a name before it is complete gets a hidden one. Its run holds a lock on it, which the system
/// gives up however the run ends. So a hidden file without a lock is a *leftover*, and any run may remove it.
namespace voxflow::storage {

/// A lock lasts for as long as any copy of this does, even if the file is closed.
using FileLock = std::shared_ptr<void>;

/// Locks a file that is open for writing. Returns nothing if someone else has it, and a null lock where the file system
/// has no locks.
std::optional<FileLock> try_lock(const File& file);
/// Locks a file until it is closed, and waits for that if need be.
void wait_for_lock(const File& file);

/// Returns a name in the folder that no file has.
std::filesystem::path hidden_name_in(const std::filesystem::path& folder);

struct HiddenFile {
    File file;
    std::filesystem::path path;
    FileLock lock;
};

/// Makes a locked file with a hidden name, or throws. Messages call it `name`.
HiddenFile make_hidden_file(const std::filesystem::path& folder, const std::string& name);

/// Returns the name of a folder that belongs to a hidden file, and is protected by its lock.
std::filesystem::path folder_beside(const std::filesystem::path& hidden_file);
/// Removes that folder, if there is one, and then the file. The file stays for a later run if the folder does.
void remove_hidden(const std::filesystem::path& hidden_file);

/// Takes the right to move files about in a folder, which one run has at a time. Returns nothing if another has it, and
/// a null lock if the folder cannot be locked.
std::optional<FileLock> try_lock_folder(const std::filesystem::path& folder);

/// Removes the leftovers in a folder. It does nothing if this process has looked there within the last minute.
void remove_leftovers(const std::filesystem::path& folder);

} // namespace voxflow::storage

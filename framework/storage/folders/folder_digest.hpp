#pragma once

#include <filesystem>
#include <string>

namespace voxflow::storage {

/// Returns a digest of the name, the inode, the size and the time of the last change of each file below a folder. It
/// reads none of them, since a run may need only a corner of a huge store.
std::string digest_of_statuses(const std::filesystem::path& folder);
/// Returns a digest of the name and the bytes of each file below a folder.
std::string digest_of_contents(const std::filesystem::path& folder);

} // namespace voxflow::storage

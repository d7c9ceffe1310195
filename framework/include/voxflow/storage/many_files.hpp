#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace voxflow {

/// Returns whether the path is a folder, or is a glob and not the name of a file.
bool names_many_files(const std::filesystem::path& path);

/// Returns whether `a` comes before `b` when runs of digits count by their value, and letter case only breaks ties.
bool in_natural_order(std::string_view a, std::string_view b);

/// Returns the regular files of a folder or a glob in natural order, without hidden ones. The suffix of a glob matches
/// in any letter case. Any other path is returned alone.
std::vector<std::string> files_named_by(const std::filesystem::path& path);

} // namespace voxflow

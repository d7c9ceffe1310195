#pragma once

#include <filesystem>
#include <vector>

namespace voxflow::loader {

/// Returns the folder that holds bin/, lib/ and share/. The build tree is laid out like an installed one.
std::filesystem::path prefix();

/// Returns the file that libvoxflow was loaded from.
std::filesystem::path own_library();

/// Returns the given folders, then those of VOXFLOW_PLUGIN_PATH, and then that of the shipped plugins.
std::vector<std::filesystem::path> plugin_folders(std::vector<std::filesystem::path> given);

} // namespace voxflow::loader

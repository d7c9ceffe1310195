#pragma once

#include <filesystem>

namespace voxflow::core {

/// Returns one spelling for all paths that lead to a file. The file need not exist.
std::filesystem::path resolved(const std::filesystem::path& path);

} // namespace voxflow::core

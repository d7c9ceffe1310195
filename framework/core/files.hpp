#pragma once

#include <voxflow/core/files.hpp>

namespace voxflow::core {

/// Does what `File::open` does for a file that is no input of the run, and so may change or go.
File open_unwatched(const std::filesystem::path& path);

/// Returns the folder of the run's scratch files.
std::filesystem::path scratch_folder();
/// Does what `File::scratch` does, but messages call the file `name`.
File scratch_named(const std::string& name);

} // namespace voxflow::core

#pragma once

#include <voxflow/volume/volume_format.hpp>

namespace voxflow::plugins::vdb {

/// Reads one grid of a file, with its description.
Volume read_vdb(const std::filesystem::path& path, const VolumeReadOptions& options, Context& context);

/// Lists the grids of a file, with their types.
std::vector<FileChoices> list_grids(const std::filesystem::path& path, Context& context);

} // namespace voxflow::plugins::vdb

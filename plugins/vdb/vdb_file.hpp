#pragma once

#include <voxflow/volume/volume_format.hpp>

namespace voxflow::plugins::vdb {

/// Reads one grid of a file.
Volume read_vdb(const std::filesystem::path& path, const VolumeReadOptions& options, Context& context);

/// Writes a volume as a file of one grid.
void write_vdb(const Volume& volume, const std::filesystem::path& path, const VolumeWriteOptions& options,
               Context& context);

} // namespace voxflow::plugins::vdb

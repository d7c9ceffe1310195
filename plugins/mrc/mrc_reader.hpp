#pragma once

#include <voxflow/volume/volume_format.hpp>

namespace voxflow::plugins::mrc {

/// Reads a file, which may be compressed with gzip. The voxels keep the order of the file, and the lattice says along
/// which axes they lie.
Volume read_mrc(const std::filesystem::path& path, const VolumeReadOptions& options, Context& context);

/// Lists the frames of a stack of volumes.
std::vector<FileChoices> list_mrc_choices(const std::filesystem::path& path, Context& context);

} // namespace voxflow::plugins::mrc

#pragma once

#include <voxflow/volume/volume_format.hpp>

namespace voxflow::plugins::images {

/// Locates one slice of uint8 or uint16. Colour becomes grey, alpha is dropped, and samples of fewer than 8 bits are
/// spread over 0 to 255. Labels are taken as they are stored, which for a palette is its indices.
StoredSlices locate_png(const File& file, const VolumeReadOptions& options);

/// Writes a volume that is one voxel long on some axis. It must be a mask, or hold whole numbers from 0 to 65535.
void write_png(const Volume& volume, const std::filesystem::path& path, const VolumeWriteOptions& options,
               Context& context);

} // namespace voxflow::plugins::images

#pragma once

#include <voxflow/volume/volume_format.hpp>

namespace voxflow::plugins::zarr {

/// Writes an OME-Zarr 0.5 image with all ranks. Each level is made from the written chunks of the one before, so the
/// volume is read once.
void write_store(const Volume& volume, const std::filesystem::path& path, const VolumeWriteOptions& options,
                 Context& context);

} // namespace voxflow::plugins::zarr

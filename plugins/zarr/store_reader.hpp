#pragma once

#include <voxflow/volume/volume_format.hpp>

namespace voxflow::plugins::zarr {

/// Reads a store of Zarr 2 or 3: an array, an OME image, or a group that holds some of either.
Volume read_store(const std::filesystem::path& path, const VolumeReadOptions& options, Context& context);

std::vector<FileChoices> list_store(const std::filesystem::path& path, Context& context);

} // namespace voxflow::plugins::zarr

#pragma once

#include <voxflow/volume/volume_format.hpp>

namespace voxflow::plugins::zarr {

/// Reads a store of Zarr 2 or 3: an array, an OME image, or a group that holds some of either.
Volume read_store(const std::filesystem::path& path, const VolumeReadOptions& options, Context& context);

std::vector<FileChoices> list_store(const std::filesystem::path& path, Context& context);

struct StoredVolumes {
    /// Each channel and frame of each image, array and set of labels counts, but no coarser level.
    double count = 0;
    /// These are the paths by which they can be read.
    std::vector<std::filesystem::path> paths = {};
};

/// Throws if there is no store, or its metadata cannot be read.
StoredVolumes volumes_in_store(const std::filesystem::path& path);

} // namespace voxflow::plugins::zarr

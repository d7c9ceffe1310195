#pragma once

#include <voxflow/volume/volume_format.hpp>

namespace voxflow::plugins::images {

/// Locates the pages of a file as slices. Of a hyperstack, it takes those of one frame and of the channel whose number
/// `grid` gives.
StoredSlices locate_tiff(const File& file, const VolumeReadOptions& options);

} // namespace voxflow::plugins::images

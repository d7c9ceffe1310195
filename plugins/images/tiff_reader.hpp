#pragma once

#include <voxflow/volume/volume_format.hpp>

namespace voxflow::plugins::images {

/// The pages of a file as slices. Of a hyperstack, those of one frame and of the channel that `grid` numbers.
StoredSlices locate_tiff(const File& file, const VolumeReadOptions& options);

} // namespace voxflow::plugins::images

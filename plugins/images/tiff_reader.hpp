#pragma once

#include <voxflow/volume_format.hpp>

namespace voxflow::images {

/// The pages of a file as slices. Of a hyperstack, those of one frame and of the channel that `grid` numbers.
StoredSlices locate_tiff(const File& file, const VolumeReadOptions& options);

} // namespace voxflow::images

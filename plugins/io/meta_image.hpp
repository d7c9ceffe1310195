#pragma once

#include <voxflow/volume_format.hpp>

namespace voxflow::io {

/// MetaImage, whose coordinates are LPS. Writes the samples after the header, or for a name that ends in .mhd beside
/// it.
VolumeFormat meta_image_format();

} // namespace voxflow::io

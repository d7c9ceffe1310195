#pragma once

#include <voxflow/volume/volume_format.hpp>

namespace voxflow::plugins::io {

/// MetaImage, whose coordinates are LPS. Writes the samples after the header, or for a name that ends in .mhd beside
/// it.
VolumeFormat meta_image_format();

} // namespace voxflow::plugins::io

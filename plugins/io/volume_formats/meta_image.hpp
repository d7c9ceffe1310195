#pragma once

#include <voxflow/volume/volume_format.hpp>

namespace voxflow::plugins::io {

/// Reads and writes MetaImage, whose coordinates are LPS. The samples are written after the header, or into a file
/// beside it if the name ends in .mhd.
VolumeFormat meta_image_format();

} // namespace voxflow::plugins::io

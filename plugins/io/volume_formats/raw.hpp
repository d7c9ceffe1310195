#pragma once

#include "io/volume_formats/dense_file.hpp"

namespace voxflow::plugins::io {

/// Reads bare samples, whose layout the user states. They are compressed with gzip if the name ends in .gz.
Volume read_raw(const std::filesystem::path& path, DenseLayout layout, Context& context);

/// Writes bare samples. The format cannot read, since a file does not tell its layout.
VolumeFormat raw_format();

} // namespace voxflow::plugins::io

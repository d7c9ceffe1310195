#pragma once

#include <voxflow/volume/volume_format.hpp>

namespace voxflow::plugins::io {

/// Reads an image file, or stacks the files of a glob or a folder along z, in natural order. With `spacing_given`, it
/// does not warn of spacing that the files lack or disagree on.
Volume read_slices(const std::filesystem::path& path, const VolumeReadOptions& options, bool spacing_given,
                   Context& context);

} // namespace voxflow::plugins::io

#pragma once

#include <voxflow/volume/volume_format.hpp>

namespace voxflow::plugins::io {

/// Reads NRRD with the samples after the header or in other files. Writes the header attached, or for a name that
/// ends in .nhdr detached.
VolumeFormat nrrd_format();

} // namespace voxflow::plugins::io

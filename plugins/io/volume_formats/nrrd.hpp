#pragma once

#include <voxflow/volume/volume_format.hpp>

namespace voxflow::plugins::io {

/// Reads NRRD with the samples after the header or in other files. The samples are written after the header, or into a
/// file beside it if the name ends in .nhdr.
VolumeFormat nrrd_format();

} // namespace voxflow::plugins::io

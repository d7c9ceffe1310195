#pragma once

#include <voxflow/volume_format.hpp>

namespace voxflow::io {

/// Reads raw and gzip NRRD with the samples after the header or in one other file. Writes the header attached,
/// or for a name that ends in .nhdr detached.
VolumeFormat nrrd_format();

} // namespace voxflow::io

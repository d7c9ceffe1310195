#pragma once

#include <voxflow/volume/volume_format.hpp>

namespace voxflow::plugins::io {

/// NIfTI-1, NIfTI-2 and Analyze, as one file or as a pair of .hdr and .img, with or without gzip.
VolumeFormat nifti_format();

} // namespace voxflow::plugins::io

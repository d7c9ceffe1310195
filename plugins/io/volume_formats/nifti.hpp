#pragma once

#include <voxflow/volume/volume_format.hpp>

namespace voxflow::plugins::io {

/// Reads NIfTI-1, NIfTI-2 and Analyze, and writes NIfTI. A volume is one file or a pair of .hdr and .img, with or
/// without gzip.
VolumeFormat nifti_format();

/// Does the same for the .img file of a pair. Files of bare samples go by that suffix too.
VolumeFormat nifti_image_format();

} // namespace voxflow::plugins::io

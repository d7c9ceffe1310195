#pragma once

#include "io/volume_formats/dense_file.hpp"
#include "io/volume_formats/nrrd_header.hpp"

namespace voxflow::plugins::io {

/// Returns what the axes of a NRRD header say: the lattice, its unit, and how the frames and the components of vectors
/// lie among the voxels. Throws if an axis holds the parts of a colour, a tensor or the like.
DenseHeader axes_of(const NrrdHeader& header);

} // namespace voxflow::plugins::io

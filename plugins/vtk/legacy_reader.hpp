#pragma once

#include "vtk/image_data.hpp"

namespace voxflow::plugins::vtk {

/// Finds the lattice and the arrays of a `.vtk` file of structured points, in text or binary.
ImageData parse_legacy(const File& file);

} // namespace voxflow::plugins::vtk

#pragma once

#include "vtk/image_data.hpp"

namespace voxflow::plugins::vtk {

/// Finds the lattice and the arrays of a `.vti` file. It holds the file's tags in memory, but none of its values.
ImageData parse_vti(const File& file);

} // namespace voxflow::plugins::vtk

#pragma once

#include "vdb/output_grid.hpp"

namespace voxflow::plugins::vdb {

/// Reads a volume, and returns the grid that holds it. Time and memory follow the volume's leaves and tiles. An sdf
/// must have a band. `output` is the name of the file, for errors.
OutputGrid encoded_grid(const Volume& volume, const std::string& output);

} // namespace voxflow::plugins::vdb

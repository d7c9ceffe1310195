#pragma once

#include "vdb/grid_file.hpp"
#include "vdb/output_grid.hpp"

namespace voxflow::plugins::vdb {

/// Returns a grid of any type as its file stores it. The bytes of its tree are copied, unless the format is so old that
/// they must be encoded again.
OutputGrid copied_grid(const GridFile& file, std::size_t index);

/// Returns the stored tree of a volume whose samples are still those of its file, with the volume's own place and
/// description. It returns nothing if the samples or the file have changed.
std::optional<OutputGrid> unchanged_grid(const Volume& volume);

} // namespace voxflow::plugins::vdb

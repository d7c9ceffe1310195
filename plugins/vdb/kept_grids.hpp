#pragma once

#include "vdb/grid_file.hpp"
#include "vdb/output_grid.hpp"

namespace voxflow::plugins::vdb {

struct PlacedGrid {
    /// The grid takes the place of the kept one with this index, or follows the kept ones.
    std::size_t place = 0;
    std::string name;
    std::function<OutputGrid()> make;
};

/// Writes a file that has these grids, and the other grids and the metadata of `kept` if that is given.
void write_among(File& file, const std::optional<GridFile>& kept, const std::vector<PlacedGrid>& grids);

} // namespace voxflow::plugins::vdb

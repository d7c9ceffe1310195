#pragma once

#include "distances/passes/lower_envelope.hpp"

#include <voxflow/storage/field.hpp>

#include <vector>

namespace voxflow::plugins::distances {

/// Counts, for each column along z of a block of a mask, the on voxels that follow it without a break below the block,
/// or above it. A count stops at `lines.reach`, which is also that of a column that leaves the bounds where nothing is
/// off. It is 0 where the block's own outermost voxel is off. The counts are in rows along x that start `stride` apart.
std::vector<int> column_gaps(const Field& mask, const Block& block, bool above, const Lines& lines, int stride);

} // namespace voxflow::plugins::distances

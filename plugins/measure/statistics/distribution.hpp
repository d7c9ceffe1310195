#pragma once

#include "measure/statistics/fine_bins.hpp"

namespace voxflow::plugins::measure {

/// Holds what one pass tells of a volume's finite values.
struct Distribution {
    Tallies tallies;
    ValueRange range;
    Moments moments;
    /// These are the bins that the tallies stand for. There are none if each tally is of one value, as it always is
    /// for samples of up to 16 bits.
    std::optional<FineBins> bins;
};

/// Reads a volume once. The second input, if there is one, is a mask of the voxels to count.
Distribution distribution_of(const std::vector<Volume>& inputs);

} // namespace voxflow::plugins::measure

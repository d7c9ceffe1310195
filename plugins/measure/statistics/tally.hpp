#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <vector>

namespace voxflow::plugins::measure {

/// A tally counts the voxels of one value or of one bin, and keeps the least value among them.
struct Tally {
    double least = std::numeric_limits<double>::infinity();
    std::int64_t voxels = 0;

    void add(const Tally& other) { *this = {std::min(least, other.least), voxels + other.voxels}; }
};

/// The tallies are in rising order, and none is empty.
using Tallies = std::vector<Tally>;

} // namespace voxflow::plugins::measure

#pragma once

#include "distances/parts/piece.hpp"

#include <tuple>

namespace voxflow::plugins::distances::parts {

/// Holds the voxels of a piece from which floods start. Those of height 0 are passed over.
struct Markers {
    /// The number of a run is an index into `labels`.
    std::vector<Run> runs;
    /// A label is the bytes of a sample of the result, which come first in this number.
    std::vector<std::uint64_t> labels;

    auto fields() { return std::tie(runs, labels); }

    /// Calls `visit(place, index of the label)` for each voxel, in rising order.
    template <class Visit>
    void for_each(Visit&& visit) const {
        for (const Run& run : runs)
            for (Place place = run.first; place < Place(run.first + run.length); ++place) visit(place, run.number);
    }
};

} // namespace voxflow::plugins::distances::parts

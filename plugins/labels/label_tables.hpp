#pragma once

#include "labels/sorted_tallies.hpp"
#include "labels/tallies.hpp"

#include <voxflow/table/table.hpp>

namespace voxflow::plugins::labels {

struct TableOptions {
    Lattice lattice;
    double area_unit = 1;
    bool with_values = false;
    /// Rows that take more than this go to a scratch file.
    std::size_t most_bytes = 0;
};

/// These work out the rows of `measure_labels` from the tallies.
Table label_table(SortedTallies<LabelTally> tallies, const TableOptions& options);
Table contact_table(SortedTallies<ContactTally> tallies, const TableOptions& options);

} // namespace voxflow::plugins::labels

#pragma once

#include "labels/cell_tables.hpp"
#include "labels/ledger.hpp"

/// These functions count the voxels of a box, and the cells that start at them. A box at the low end of the bounds also
/// has the cells that start one voxel before it. Beyond the bounds the labels repeat for the area, of which only the
/// part within the bounds counts, and there is no label for the Euler number.
namespace voxflow::plugins::labels {

/// Says what is counted, in all boxes alike.
struct SweepRules {
    Box bounds;
    CellTables tables;
    bool zero = false, contacts = false;
    std::optional<Label> outside = {};

    bool counts(Label label) const { return (zero || label != 0) && label != outside; }
    /// Returns the voxels that must be read to count a box.
    Box with_halo(const Box& box) const { return box.grown(1) & bounds; }
};

/// Counts a box of at most 2¹² voxels along x. The blocks cover it and its halo, and the values are float64. Gives up
/// and returns false once the ledger holds more than `most_bytes`.
///
/// The cells of a row are alike until one of its four rows of voxels changes its label, so only the changes cost time.
bool sweep_box(const SweepRules& rules, const Box& box, const Codes& codes, const std::optional<Block>& values,
               std::size_t most_bytes, Ledger& ledger);

/// Counts a box of any size that has one label, as its halo has, and one value. NaN stands for no value.
void add_uniform_box(const SweepRules& rules, const Box& box, Label label, double value, Ledger& ledger);

} // namespace voxflow::plugins::labels

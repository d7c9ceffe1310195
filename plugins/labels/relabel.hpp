#pragma once

#include <voxflow/table/table.hpp>
#include <voxflow/volume/volume.hpp>

/// These functions change a volume of labels by the rows of a table, which its column `label` ties to them. They throw
/// if that column is missing or has a label twice. Nothing of the volume is computed until the result is read.
namespace voxflow::plugins::labels {

struct Selection {
    /// The labels that have a row keep their numbers and their type, and the others become 0.
    Volume labels;
    Volume mask;
};

Selection select_labels(const Volume& labels, const Table& rows);

/// Gives each voxel the value of an expression of its label's row, or 0 if there is none. The result is float32, unless
/// a value is beyond ±2²⁴, where that no longer holds all whole numbers.
Volume paint_labels(const Volume& labels, const Table& rows, const std::string& expression);

} // namespace voxflow::plugins::labels

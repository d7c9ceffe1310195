#pragma once

#include <voxflow/table/table.hpp>
#include <voxflow/volume/volume.hpp>

namespace voxflow::plugins::measure {

struct HistogramOptions {
    /// With no bins there is no table, which can save a pass.
    std::size_t bins = 256;
    std::size_t classes = 2;
    /// If no more voxels than this are counted, a second pass is cheap, and makes the results of wide samples finer.
    std::int64_t few_voxels = 1 << 24;
};

struct Histogram {
    /// The edges bound equal bins, from the least value to the greatest. Each bin holds its low edge, and the last one
    /// holds its high edge too.
    std::vector<double> edges;
    std::vector<std::int64_t> voxels;
    /// So many voxels were counted. If none was, nothing else has a meaning.
    std::int64_t count = 0;
    /// These are Otsu's thresholds: the least value of each class after the first. Too few different values give fewer.
    std::vector<double> levels;
    double mean = 0, deviation = 0;
    /// Each of these is the least value with that share of the voxels at or below it.
    double p10 = 0, median = 0, p90 = 0;

    Table table() const;
};

/// Counts the finite values at the voxels where `within`, a mask on the same lattice, is on.
///
/// Samples of up to 16 bits take one pass, and all results are exact. Wider ones go into `FineBins` in one pass, and
/// the thresholds and percentiles are rounded down to the edges of those. A second pass follows for the table, which is
/// exact. It also follows if there are few voxels, or if outliers have made the fine bins too wide. Then the
/// percentiles are found within their bins, and the thresholds among the least values of 16,384 equal bins. For
/// more than two classes, values that crowd into few bins have their thresholds sought within the fullest of those too.
Histogram histogram(const Volume& volume, const std::optional<Volume>& within, const HistogramOptions& options = {});

} // namespace voxflow::plugins::measure

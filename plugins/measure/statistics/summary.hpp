#pragma once

#include <voxflow/table/table.hpp>

#include <limits>
#include <optional>

namespace voxflow::plugins::measure {

struct SummaryOptions {
    std::string column;
    /// This names the column of the rows' weights. Without it, all rows weigh the same.
    std::optional<std::string> weight = {};
};

/// What the rows cannot tell, such as the mean of none, is NaN.
struct Summary {
    static constexpr double unknown = std::numeric_limits<double>::quiet_NaN();

    std::int64_t count = 0;
    /// So many rows are left out, since their value is NaN.
    std::int64_t left_out = 0;
    double sum = 0, min = unknown, max = unknown;
    /// These follow the weights. A percentile is the least value with that share of the weight at or below it.
    double mean = unknown, p10 = unknown, median = unknown, p90 = unknown;
};

/// Sums up a column, which it holds in memory. Throws if a column is missing or holds text, and if a weight is negative
/// or not finite.
Summary summarize(const Table& table, const SummaryOptions& options);

} // namespace voxflow::plugins::measure

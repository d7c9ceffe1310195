#pragma once

#include "measure/statistics/key_counts.hpp"
#include "measure/statistics/moments.hpp"
#include "measure/statistics/tally.hpp"

#include <voxflow/volume/masks.hpp>

namespace voxflow::plugins::measure {

/// Counts values whose range is not known beforehand. Bin i starts at i times the width, which is a power of two. When
/// the values outgrow the bins, the width doubles and neighbours merge. So the result is the same in whatever order the
/// values come, and a bin ends up no wider than 1/16,383 of their range, unless the type has no finer steps.
class FineBins {
public:
    static constexpr std::size_t most_bins = 32768;

    FineBins() : FineBins(SampleType::float64) {}
    /// The values must be of this type.
    explicit FineBins(SampleType type);

    /// These two count the finite samples, and return their moments. The first needs the type float32.
    Moments add(std::span<const float> samples);
    Moments add(std::span<const double> samples);
    /// Counts one finite value.
    void add(const Tally& tally);
    void add(const FineBins& other);

    const ValueRange& range() const { return range_; }
    double width() const { return std::ldexp(1.0, exponent_); }
    /// Returns whether no bin can hold two different values.
    bool is_exact() const { return range_.min == range_.max || (whole_numbers_ && exponent_ == 0); }
    /// Returns the bins that are not empty. Each stands for its low edge, but the first for the least value.
    Tallies tallies() const;
    /// Returns the greatest value that could share a bin with this one.
    double end_of_bin(double value) const;

    auto fields() { return std::tie(whole_numbers_, digits_, exponent_, range_, counts_); }

private:
    /// Makes room for more values, in bins that are at least 2^`least_exponent` wide.
    void widen(const ValueRange& more, int least_exponent);
    /// Adds the counts of bins that are no wider than these, and within their range.
    void add_counts(const FineBins& narrower);

    bool whole_numbers_;
    int digits_, exponent_;
    ValueRange range_;
    /// Bin i is at place i modulo `most_bins`, so none moves when the range grows.
    KeyCounts counts_{most_bins};
};

} // namespace voxflow::plugins::measure

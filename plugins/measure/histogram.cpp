#include "measure/histogram.hpp"

#include "measure/statistics/counted_samples.hpp"
#include "measure/statistics/distribution.hpp"
#include "measure/statistics/otsu.hpp"

#include <voxflow/volume/brick_totals.hpp>

#include <iterator>
#include <set>

namespace voxflow::plugins::measure {
namespace {

constexpr std::size_t bins_for_levels = 16384;

struct Bins {
    ValueRange range;
    std::size_t count = 1;
    // Values are halved before they are subtracted, because their difference could overflow.
    double scale = double(count) / (range.max / 2 - range.min / 2);

    double edge(std::size_t index) const { return std::lerp(range.min, range.max, double(index) / double(count)); }
    /// Returns the bin of a value, though rounding may make the answer one too high or too low.
    std::size_t near(double value) const {
        return std::size_t(std::min(double(count - 1), (value / 2 - range.min / 2) * scale));
    }
};

Bins bins_over(ValueRange range, std::size_t count) {
    if (range.min == range.max) range = {range.min - 0.5, range.max + 0.5};
    return {range, count};
}

/// Returns the exact bin of a value, by checking the guess of `Bins::near` against the edges.
std::size_t bin_of(double value, const Bins& bins, const std::vector<double>& edges) {
    const std::size_t bin = bins.near(value);
    if (value < edges[bin]) return bin - 1;
    return bin + 1 < bins.count && value >= edges[bin + 1] ? bin + 1 : bin;
}

/// Says that a voxel is the `rank`-th, from 1, of those in a tally.
struct Place {
    double least;
    std::int64_t rank;
};

/// Finds the voxel that has this rank, from 1, in the order of the values.
Place place_of_rank(const Tallies& tallies, std::int64_t rank) {
    for (const Tally& tally : tallies) {
        if (rank <= tally.voxels) return {tally.least, rank};
        rank -= tally.voxels;
    }
    throw Error("the volume gave other samples when it was read again");
}

/// Holds the places of the 10th, the 50th and the 90th percentile.
using Percentiles = std::array<Place, 3>;

Percentiles percentiles_of(const Distribution& distribution) {
    const std::int64_t count = distribution.moments.count;
    const auto place = [&](int tenths) {
        // This rounds count * tenths / 10 up, though that product might overflow.
        return place_of_rank(distribution.tallies, count / 10 * tenths + (count % 10 * tenths + 9) / 10);
    };
    return {place(1), place(5), place(9)};
}

/// Returns whether a bin is wide beside both the percentiles and their spread, as one far outlier makes it.
bool too_wide(const FineBins& bins, const Percentiles& percentiles) {
    const double low = percentiles.front().least, high = percentiles.back().least;
    return 1024 * bins.width() > std::max({high - low, std::abs(low), std::abs(high)});
}

/// Returns whether the values crowd into few bins, as they do beside padding or an outlier of a far value.
bool are_crowded(const Tallies& tallies) { return tallies.size() < 1024; }

/// Adds the fullest bins to those that get a closer look.
void add_fullest(const FineBins& bins, Tallies tallies, std::size_t count, std::vector<ValueRange>& closer) {
    std::ranges::stable_sort(tallies, std::greater(), &Tally::voxels);
    tallies.resize(std::min(tallies.size(), count));
    for (const Tally& tally : tallies)
        if (std::ranges::count(closer, tally.least, &ValueRange::min) == 0)
            closer.push_back({tally.least, bins.end_of_bin(tally.least)});
}

/// Holds what a second pass counts. A member that is empty is not wanted.
struct Recount {
    std::vector<std::int64_t> table;
    std::vector<Tally> for_levels;
    /// Each of these has the values of one bin that gets a closer look.
    std::vector<FineBins> within_bins;

    void add(const Recount& other) {
        std::ranges::transform(table, other.table, table.begin(), std::plus());
        for (std::size_t bin = 0; bin < for_levels.size(); ++bin) for_levels[bin].add(other.for_levels[bin]);
        for (std::size_t one = 0; one < within_bins.size(); ++one) within_bins[one].add(other.within_bins[one]);
    }
    auto fields() { return std::tie(table, for_levels, within_bins); }
};

/// Reads the volume again, to count the voxels between the table's edges, and to look closer at the values in `closer`.
/// With `refines_levels`, those values are left out of `for_levels`.
Recount count_again(const std::vector<Volume>& inputs, const Bins& table_bins, const std::vector<double>& edges,
                    const std::vector<ValueRange>& closer, bool refines_levels) {
    const Bins level_bins{table_bins.range, closer.empty() ? 0 : bins_for_levels};
    const auto count_brick = [&](Recount& total, std::span<const Block> blocks) {
        const auto count = [&](double value, std::int64_t voxels) {
            if (!std::isfinite(value)) return;
            if (table_bins.count > 0) total.table[bin_of(value, table_bins, edges)] += voxels;
            if (closer.empty()) return;
            bool is_close = false;
            for (std::size_t one = 0; one < closer.size(); ++one)
                if (std::clamp(value, closer[one].min, closer[one].max) == value) {
                    total.within_bins[one].add(Tally{value, voxels});
                    is_close = true;
                }
            // Adding zero turns -0 into 0, so it does not matter which came first.
            if (!is_close || !refines_levels) total.for_levels[level_bins.near(value)].add({value + 0.0, voxels});
        };
        const auto count_runs = [&](std::span<const double> samples) {
            for (std::size_t first = 0, end = 0; first < samples.size(); first = end) {
                for (end = first + 1; end < samples.size() && samples[end] == samples[first];) ++end;
                count(samples[first], std::int64_t(end - first));
            }
        };
        for_each_counted<double>(blocks, count_runs, count);
    };
    const Recount nothing{std::vector<std::int64_t>(table_bins.count), std::vector<Tally>(level_bins.count),
                          std::vector<FineBins>(closer.size())};
    Recount all = total_of_bricks(inputs, nothing, count_brick, std::mem_fn(&Recount::add));
    std::erase_if(all.for_levels, [](const Tally& tally) { return tally.voxels == 0; });
    return all;
}

/// Adds the tallies from within bins to those of all other values. Percentiles may share a bin, which counts once.
void add_refined(const std::vector<FineBins>& within_bins, Tallies& tallies) {
    std::set<double> added;
    for (const FineBins& bins : within_bins)
        if (added.insert(bins.range().min).second) std::ranges::copy(bins.tallies(), std::back_inserter(tallies));
    std::ranges::sort(tallies, {}, &Tally::least);
}

/// Merges the tallies that share one of the bins among which the thresholds of wide samples are sought.
Tallies merged_for_levels(const Tallies& tallies, const ValueRange& range) {
    const Bins bins = bins_over(range, bins_for_levels);
    Tallies merged;
    for (const Tally& tally : tallies)
        if (merged.empty() || bins.near(tally.least) != bins.near(merged.back().least)) merged.push_back(tally);
        else merged.back().add(tally);
    return merged;
}

} // namespace

Table Histogram::table() const {
    const auto bins = std::ptrdiff_t(voxels.size());
    Column::Numbers shares;
    std::int64_t below = 0;
    for (const std::int64_t own : voxels) {
        below += own;
        shares.push_back(double(below) / double(count));
    }
    return Table({{"low", Column::Numbers(edges.begin(), edges.begin() + bins)},
                  {"high", Column::Numbers(edges.end() - bins, edges.end())},
                  {"voxels", voxels},
                  {"share_below", shares}});
}

Histogram histogram(const Volume& volume, const std::optional<Volume>& within, const HistogramOptions& options) {
    std::vector<Volume> inputs{volume};
    if (within) inputs.push_back(*within);
    Distribution found = distribution_of(inputs);
    Histogram result;
    result.count = found.moments.count;
    if (result.count == 0) return result;
    result.mean = double(found.moments.mean);
    result.deviation = found.moments.deviation();

    const Bins bins = bins_over(found.range, options.bins);
    if (bins.count > 0)
        for (std::size_t edge = 0; edge <= bins.count; ++edge) result.edges.push_back(bins.edge(edge));
    Percentiles percentiles = percentiles_of(found);
    if (found.bins) {
        std::vector<ValueRange> closer;
        const bool is_coarse = too_wide(*found.bins, percentiles);
        // The first threshold parts far values from the rest, and only further ones must see within the rest.
        const bool refines_levels = options.classes > 2 && (is_coarse || are_crowded(found.tallies));
        if (result.count <= options.few_voxels || is_coarse || refines_levels)
            for (const Place& place : percentiles) closer.push_back({place.least, found.bins->end_of_bin(place.least)});
        if (refines_levels) add_fullest(*found.bins, found.tallies, options.classes, closer);
        Recount again = bins.count > 0 || !closer.empty()
                            ? count_again(inputs, bins, result.edges, closer, refines_levels)
                            : Recount();
        result.voxels = std::move(again.table);
        if (!closer.empty()) found.tallies = std::move(again.for_levels);
        if (refines_levels) add_refined(again.within_bins, found.tallies);
        for (std::size_t one = 0; one < std::min(closer.size(), percentiles.size()); ++one)
            percentiles[one] = place_of_rank(again.within_bins[one].tallies(), percentiles[one].rank);
    } else {
        result.voxels.resize(bins.count);
        if (bins.count > 0)
            for (const Tally& tally : found.tallies)
                result.voxels[bin_of(tally.least, bins, result.edges)] += tally.voxels;
        if (size_of(volume.type()) > 2) found.tallies = merged_for_levels(found.tallies, found.range);
    }
    result.levels = otsu_levels(found.tallies, options.classes);
    result.p10 = percentiles[0].least;
    result.median = percentiles[1].least;
    result.p90 = percentiles[2].least;
    return result;
}

} // namespace voxflow::plugins::measure

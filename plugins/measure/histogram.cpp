#include "measure/histogram.hpp"

#include <voxflow/volume/brick_totals.hpp>
#include <voxflow/volume/masks.hpp>

#include <numeric>

namespace voxflow::plugins::measure {
namespace {

constexpr std::size_t fine_bins = 16384;

/// A tally counts the voxels of one value or of one bin, and keeps the least value among them.
struct Tally {
    double least = std::numeric_limits<double>::infinity();
    std::int64_t voxels = 0;

    void add(const Tally& other) { *this = {std::min(least, other.least), voxels + other.voxels}; }
};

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

/// Calls `visit(sample, voxels)` for those samples of a brick that are to be counted. The first block holds the
/// samples, and the second, if there is one, is the mask.
template <class T, class Visit>
void for_each_counted(std::span<const Block> blocks, Visit&& visit) {
    // A mask that is all on is as good as none. Any other uniform mask is all off.
    const Block* mask = blocks.size() > 1 && blocks[1].uniform() != 1 ? &blocks[1] : nullptr;
    const Box box = blocks[0].box();
    if (mask != nullptr && mask->uniform()) return;
    if (const auto value = blocks[0].uniform()) {
        if (const std::int64_t voxels = mask != nullptr ? count_on(*mask) : box.count()) visit(T(*value), voxels);
        return;
    }
    const Block samples = blocks[0].converted(sample_type_of<T>());
    for_each_row(box, [&](int y, int z) {
        const auto row = samples.row<T>(y, z);
        if (mask == nullptr) {
            for (const T sample : row) visit(sample, 1);
            return;
        }
        for (int word = 0; word < mask->words(); ++word)
            for_each_bit(mask->bits(y, z)[word], [&](int bit) { visit(row[std::size_t(word * word_bits + bit)], 1); });
    });
}

using Counts = std::vector<std::int64_t>;

void add_counts(Counts& total, const Counts& other) {
    std::ranges::transform(total, other, total.begin(), std::plus());
}

/// Returns one tally for each value that occurs, in rising order.
template <class T>
std::vector<Tally> tallies_by_value(const std::vector<Volume>& inputs) {
    constexpr int lowest_value = std::is_signed_v<T> ? -(1 << (8 * sizeof(T) - 1)) : 0;
    constexpr std::size_t values = std::size_t{1} << 8 * sizeof(T);
    // Bytes take turns among four counters for each value, so that a run of one value does not wait on one counter.
    constexpr std::size_t counters = sizeof(T) == 1 ? 4 : 1;
    const auto count_brick = [](Counts& counts, std::span<const Block> blocks) {
        unsigned turn = 0;
        for_each_counted<T>(blocks, [&, first = counts.data()](T sample, std::int64_t voxels) {
            first[std::size_t(sample - lowest_value) * counters + turn % counters] += voxels;
            ++turn;
        });
    };
    const Counts counts = total_of_bricks(inputs, Counts(values * counters), count_brick, add_counts);
    std::vector<Tally> tallies;
    for (std::size_t value = 0; value < values; ++value) {
        const std::span own(&counts[value * counters], counters);
        if (const std::int64_t voxels = std::reduce(own.begin(), own.end()); voxels > 0)
            tallies.push_back({double(int(value) + lowest_value), voxels});
    }
    return tallies;
}

ValueRange finite_range(const std::vector<Volume>& inputs) {
    ValueRange range;
    reduce_bricks(
        inputs, {},
        [&](const Box&, std::span<const Block> blocks) {
            ValueRange part;
            for_each_counted<double>(blocks, [&](double sample, std::int64_t) {
                if (std::isfinite(sample)) part.add({sample, sample});
            });
            return part;
        },
        [&](const ValueRange& part) { range.add(part); });
    return range;
}

/// Fills the bins of `result`, and returns one tally for each fine bin that is not empty.
std::vector<Tally> tallies_by_bin(const std::vector<Volume>& inputs, const Bins& bins, Histogram& result) {
    struct Total {
        std::vector<Tally> fine;
        Counts voxels;
        auto fields() { return std::tie(fine, voxels); }
    };
    const Bins fine{bins.range, fine_bins};
    Total all = total_of_bricks(
        inputs, Total{std::vector<Tally>(fine_bins), Counts(bins.count)},
        [&](Total& total, std::span<const Block> blocks) {
            for_each_counted<double>(blocks, [&](double sample, std::int64_t voxels) {
                if (!std::isfinite(sample)) return;
                total.fine[fine.near(sample)].add({sample, voxels});
                total.voxels[bin_of(sample, bins, result.edges)] += voxels;
            });
        },
        [](Total& total, const Total& other) {
            for (std::size_t bin = 0; bin < fine_bins; ++bin) total.fine[bin].add(other.fine[bin]);
            add_counts(total.voxels, other.voxels);
        });
    result.voxels = std::move(all.voxels);
    std::erase_if(all.fine, [](const Tally& tally) { return tally.voxels == 0; });
    // Whether 0 or -0 counts as the least depends on the order in which they were met.
    for (Tally& tally : all.fine)
        if (tally.least == 0) tally.least = 0;
    return std::move(all.fine);
}

/// Tries each split of the sorted tallies into a lower and an upper class. Returns the least value of the upper class
/// for the split with the greatest variance between the classes.
std::optional<double> otsu_level(const std::vector<Tally>& tallies) {
    long double voxels = 0, sum = 0, voxels_below = 0, sum_below = 0, best = -1;
    const auto moment = [&](const Tally& tally) {
        return (tally.least - (long double)tallies[0].least) * tally.voxels;
    };
    for (const Tally& tally : tallies) {
        voxels += tally.voxels;
        sum += moment(tally);
    }
    std::optional<double> level;
    for (std::size_t upper = 1; upper < tallies.size(); ++upper) {
        voxels_below += tallies[upper - 1].voxels;
        sum_below += moment(tallies[upper - 1]);
        const long double gap = (sum - sum_below) / (voxels - voxels_below) - sum_below / voxels_below;
        const long double variance = gap * gap * voxels_below * (voxels - voxels_below);
        if (variance > best) {
            best = variance;
            level = tallies[upper].least;
        }
    }
    return level;
}

} // namespace

Table Histogram::table() const {
    const auto bins = std::ptrdiff_t(voxels.size());
    return Table({{"low", Column::Numbers(edges.begin(), edges.begin() + bins)},
                  {"high", Column::Numbers(edges.end() - bins, edges.end())},
                  {"voxels", voxels}});
}

Histogram histogram(const Volume& volume, const std::optional<Volume>& within, std::size_t bins) {
    std::vector<Volume> inputs{volume};
    if (within) inputs.push_back(*within);
    // Samples of up to 16 bits are counted value by value, in one pass. Wider ones take one pass to find their range,
    // and another to fill the bins.
    const bool by_value = size_of(volume.type()) <= 2;
    std::vector<Tally> tallies;
    with_sample_type(volume.type(), [&]<class T>(T) {
        if constexpr (sizeof(T) <= 2) tallies = tallies_by_value<T>(inputs);
    });
    ValueRange range;
    if (!by_value) range = finite_range(inputs);
    else if (!tallies.empty()) range = {tallies.front().least, tallies.back().least};
    Histogram result;
    if (range.empty()) return result;
    const Bins coarse = bins_over(range, bins);
    result.voxels.resize(bins);
    for (std::size_t edge = 0; edge <= bins; ++edge) result.edges.push_back(coarse.edge(edge));
    for (const Tally& tally : tallies) result.voxels[bin_of(tally.least, coarse, result.edges)] += tally.voxels;
    if (!by_value) tallies = tallies_by_bin(inputs, coarse, result);
    result.otsu = otsu_level(tallies);
    return result;
}

} // namespace voxflow::plugins::measure

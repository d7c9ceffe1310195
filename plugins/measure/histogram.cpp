#include "measure/histogram.hpp"

#include <voxflow/volume/bricks.hpp>
#include <voxflow/volume/masks.hpp>

#include <map>

namespace voxflow::plugins::measure {
namespace {

constexpr std::size_t fine_bins = 16384;

/// Some voxels of one value, or of one bin.
struct Heap {
    double least = std::numeric_limits<double>::infinity();
    std::int64_t voxels = 0;

    void add(const Heap& other) { *this = {std::min(least, other.least), voxels + other.voxels}; }
};

struct Bins {
    ValueRange range;
    std::size_t count = 1;
    double scale = double(count) / (range.max / 2 - range.min / 2); // halves, as the difference could overflow

    double edge(std::size_t index) const { return std::lerp(range.min, range.max, double(index) / double(count)); }
    /// Rounding may make it one too high or low.
    std::size_t near(double value) const {
        return std::size_t(std::min(double(count - 1), (value / 2 - range.min / 2) * scale));
    }
};

Bins bins_over(ValueRange range, std::size_t count) {
    if (range.min == range.max) range = {range.min - 0.5, range.max + 0.5};
    return {range, count};
}

std::size_t bin_of(double value, const Bins& bins, const std::vector<double>& edges) {
    const std::size_t bin = bins.near(value);
    return value < edges[bin] ? bin - 1 : bin + 1 < bins.count && value >= edges[bin + 1] ? bin + 1 : bin;
}

/// Calls `visit(sample, voxels)` for the samples of a brick that count. The second block, if any, is the mask.
template <class T, class Visit>
void for_each_counted(std::span<const Block> in, Visit&& visit) {
    const Block* mask = in.size() > 1 && in[1].uniform() != 1 ? &in[1] : nullptr;
    const Box box = in[0].box();
    if (mask != nullptr && mask->uniform()) return;
    if (const auto value = in[0].uniform()) {
        if (const std::int64_t voxels = mask != nullptr ? count_on(*mask) : box.count()) visit(T(*value), voxels);
        return;
    }
    const Block samples = in[0].converted(sample_type_of<T>());
    for_each_row(box, [&](int y, int z) {
        const auto row = samples.row<T>(y, z);
        if (mask == nullptr)
            for (const T sample : row) visit(sample, 1);
        for (int word = 0; mask != nullptr && word < mask->words(); ++word)
            for_each_bit(mask->bits(y, z)[word], [&](int bit) { visit(row[std::size_t(word * word_bits + bit)], 1); });
    });
}

/// One heap for each value that occurs, in rising order.
template <class T>
std::vector<Heap> heaps_by_value(const std::vector<Volume>& inputs) {
    constexpr int lowest_value = std::is_signed_v<T> ? -(1 << (8 * sizeof(T) - 1)) : 0;
    constexpr std::size_t values = std::size_t{1} << 8 * sizeof(T);
    constexpr std::size_t tallies = sizeof(T) == 1 ? 4 : 1; // so that a run of one value does not wait on one counter
    std::vector<Heap> all(values);
    reduce_bricks(
        inputs, {},
        [&](const Box&, std::span<const Block> in) {
            std::vector<std::int64_t> counts(values * tallies);
            unsigned turn = 0;
            for_each_counted<T>(in, [&, first = counts.data()](T sample, std::int64_t voxels) {
                first[std::size_t(sample - lowest_value) * tallies + turn++ % tallies] += voxels;
            });
            std::vector<Heap> heaps;
            for (std::size_t index = 0; index < counts.size(); ++index)
                if (counts[index] > 0) heaps.push_back({double(int(index / tallies) + lowest_value), counts[index]});
            return heaps;
        },
        [&](const std::vector<Heap>& heaps) {
            for (const Heap& heap : heaps) all[std::size_t(heap.least - lowest_value)].add(heap);
        });
    std::erase_if(all, [](const Heap& heap) { return heap.voxels == 0; });
    return all;
}

ValueRange finite_range(const std::vector<Volume>& inputs) {
    ValueRange range;
    reduce_bricks(
        inputs, {},
        [&](const Box&, std::span<const Block> in) {
            ValueRange part;
            for_each_counted<double>(in, [&](double sample, std::int64_t) {
                if (std::isfinite(sample)) part.add({sample, sample});
            });
            return part;
        },
        [&](const ValueRange& part) { range.add(part); });
    return range;
}

/// Fills the bins of `result`, and returns one heap for each fine bin that is not empty.
std::vector<Heap> heaps_by_bin(const std::vector<Volume>& inputs, const Bins& bins, Histogram& result) {
    struct Part {
        std::vector<Heap> fine;
        std::vector<std::int64_t> voxels;
        auto fields() { return std::tie(fine, voxels); }
    };
    const Bins fine{bins.range, fine_bins};
    std::vector<Heap> all(fine_bins);
    reduce_bricks(
        inputs, {},
        [&](const Box&, std::span<const Block> in) {
            Part part{std::vector<Heap>(fine_bins), std::vector<std::int64_t>(bins.count)};
            for_each_counted<double>(in, [&](double sample, std::int64_t voxels) {
                if (!std::isfinite(sample)) return;
                part.fine[fine.near(sample)].add({sample, voxels});
                part.voxels[bin_of(sample, bins, result.edges)] += voxels;
            });
            return part;
        },
        [&](const Part& part) {
            for (std::size_t bin = 0; bin < fine_bins; ++bin) all[bin].add(part.fine[bin]);
            for (std::size_t bin = 0; bin < bins.count; ++bin) result.voxels[bin] += part.voxels[bin];
        });
    std::erase_if(all, [](const Heap& heap) { return heap.voxels == 0; });
    return all;
}

std::optional<double> otsu_level(const std::vector<Heap>& heaps) {
    long double voxels = 0, sum = 0, voxels_below = 0, sum_below = 0, best = -1;
    const auto moment = [&](const Heap& heap) { return (heap.least - (long double)heaps[0].least) * heap.voxels; };
    for (const Heap& heap : heaps) voxels += heap.voxels, sum += moment(heap);
    std::optional<double> level;
    for (std::size_t upper = 1; upper < heaps.size(); ++upper) {
        voxels_below += heaps[upper - 1].voxels;
        sum_below += moment(heaps[upper - 1]);
        const long double gap = (sum - sum_below) / (voxels - voxels_below) - sum_below / voxels_below;
        const long double variance = gap * gap * voxels_below * (voxels - voxels_below);
        if (variance > best) best = variance, level = heaps[upper].least;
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
    const bool by_value = size_of(volume.type()) <= 2;
    std::vector<Heap> heaps;
    with_sample_type(volume.type(), [&]<class T>(T) {
        if constexpr (sizeof(T) <= 2) heaps = heaps_by_value<T>(inputs);
    });
    const ValueRange range = !by_value       ? finite_range(inputs)
                             : heaps.empty() ? ValueRange{}
                                             : ValueRange{heaps.front().least, heaps.back().least};
    Histogram result;
    if (range.empty()) return result;
    const Bins coarse = bins_over(range, bins);
    result.voxels.resize(bins);
    for (std::size_t edge = 0; edge <= bins; ++edge) result.edges.push_back(coarse.edge(edge));
    for (const Heap& heap : heaps) result.voxels[bin_of(heap.least, coarse, result.edges)] += heap.voxels;
    result.otsu = otsu_level(by_value ? heaps : heaps_by_bin(inputs, coarse, result));
    return result;
}

} // namespace voxflow::plugins::measure

#include "measure/statistics/otsu.hpp"

namespace voxflow::plugins::measure {
namespace {

/// Gives the voxels and the sum of the values in any range of tallies.
class RunningSums {
public:
    explicit RunningSums(const Tallies& tallies) {
        for (const Tally& tally : tallies) {
            voxels_.push_back(voxels_.back() + tally.voxels);
            sums_.push_back(sums_.back() + (tally.least - (long double)tallies[0].least) * tally.voxels);
        }
    }

    long double voxels(std::size_t begin, std::size_t end) const { return voxels_[end] - voxels_[begin]; }
    long double mean(std::size_t begin, std::size_t end) const {
        return (sums_[end] - sums_[begin]) / voxels(begin, end);
    }
    /// Returns what a class adds to the variance between the classes, but for terms that all splits have.
    long double merit(std::size_t begin, std::size_t end) const {
        return (sums_[end] - sums_[begin]) * mean(begin, end);
    }

private:
    std::vector<std::int64_t> voxels_{0};
    std::vector<long double> sums_{0};
};

/// Returns the first tally of the upper of two classes. Of equally good splits it takes the lowest.
std::size_t best_of_two(const RunningSums& sums, std::size_t count) {
    long double best = -1;
    std::size_t split = 1;
    for (std::size_t upper = 1; upper < count; ++upper) {
        const long double gap = sums.mean(upper, count) - sums.mean(0, upper);
        const long double variance = gap * gap * sums.voxels(0, upper) * sums.voxels(upper, count);
        if (variance > best) {
            best = variance;
            split = upper;
        }
    }
    return split;
}

/// Describes the best split of the first so many tallies into some number of classes.
struct Split {
    long double merit = -1;
    std::size_t last_class = 0; ///< This is the first tally of the last class.
};

/// Holds the indices from `first` to `last`.
struct Indices {
    std::size_t first, last;
};

/// Finds the best splits that have one class more than those in `fewer`, for each of the `ends`. Their last classes
/// start among `starts`. The start never falls as the end rises, so the middle end divides the search.
void add_class(const RunningSums& sums, const std::vector<Split>& fewer, Indices ends, Indices starts,
               std::vector<Split>& splits) {
    if (ends.first > ends.last) return;
    const std::size_t end = (ends.first + ends.last) / 2;
    Split& best = splits[end];
    for (std::size_t start = starts.first; start <= std::min(starts.last, end - 1); ++start)
        if (const long double merit = fewer[start].merit + sums.merit(start, end); merit > best.merit)
            best = {merit, start};
    add_class(sums, fewer, {ends.first, end - 1}, {starts.first, best.last_class}, splits);
    add_class(sums, fewer, {end + 1, ends.last}, {best.last_class, starts.last}, splits);
}

} // namespace

std::vector<double> otsu_levels(const Tallies& tallies, std::size_t classes) {
    const std::size_t count = tallies.size();
    classes = std::min(classes, count);
    if (classes < 2) return {};
    const RunningSums sums(tallies);
    if (classes == 2) return {tallies[best_of_two(sums, count)].least};

    // Row i has the splits into i + 1 classes.
    std::vector splits(classes, std::vector<Split>(count + 1));
    for (std::size_t end = 1; end <= count; ++end) splits[0][end].merit = sums.merit(0, end);
    for (std::size_t row = 1; row < classes; ++row)
        add_class(sums, splits[row - 1], {row + 1 == classes ? count : row + 1, count}, {row, count}, splits[row]);
    std::vector<double> levels(classes - 1);
    for (std::size_t row = classes - 1, end = count; row > 0; --row) {
        end = splits[row][end].last_class;
        levels[row - 1] = tallies[end].least;
    }
    return levels;
}

} // namespace voxflow::plugins::measure

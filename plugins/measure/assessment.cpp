#include "measure/assessment.hpp"

#include "measure/measure.hpp"
#include "measure/statistics/distribution.hpp"
#include "measure/statistics/otsu.hpp"

#include <voxflow/volume/bricks.hpp>
#include <voxflow/volume/masks.hpp>

namespace voxflow::plugins::measure {
namespace {

/// Returns patches of single slices that are spread evenly over a volume, by Roberts's sequence (2018). Each lies
/// within one brick as a rule, so that a chunked file decodes few chunks for them. They may reach beyond the bounds.
std::vector<Box> spread_patches(const Volume& volume) {
    constexpr int count = 128;
    constexpr double ratio = 1.2207440846057596; // This solves x⁴ = x + 1.
    const Tiling tiling{lowest(volume.brick_shape(), {256, 128, 1})};
    const Box cells = tiling.cells_of(volume.bounds());
    std::vector<Box> patches;
    for (int index = 0; index < count; ++index) {
        const auto along = [&](int axis, double place) {
            return int((place - std::floor(place)) * cells.size()[axis]);
        };
        const Index3 cell{along(0, 0.5 + index / ratio), along(1, 0.5 + index / (ratio * ratio)),
                          along(2, (index + 0.5) / count)};
        patches.push_back(tiling.voxels_of(cells.min + cell));
    }
    return patches;
}

/// Returns a volume whose slices are the patches of another.
Volume stacked(const Volume& volume, const std::vector<Box>& patches) {
    const Index3 size = patches.front().size();
    const auto make = [volume, patches](const Box& box) {
        Block block(box, volume.type());
        for (int z = box.min.z; z <= box.max.z; ++z)
            block.paste(volume.read(patches[std::size_t(z)]).moved_to({0, 0, z}));
        return block;
    };
    return Volume::recipe({Box::of_size({size.x, size.y, int(patches.size())})}, volume.kind(), volume.type(), make,
                          {.brick_shape = {size.x, size.y, 4}});
}

struct ScanSample {
    Distribution finite;
    /// This is the share of the voxels that the distribution leaves out.
    double missing = 0;
};

/// The second input, if there is one, is a mask of the voxels to count.
ScanSample sample_of_all(const std::vector<Volume>& inputs) {
    ScanSample sample{distribution_of(inputs)};
    const Volume& volume = inputs.front();
    if (volume.type() != SampleType::float32 && volume.type() != SampleType::float64) return sample;
    const auto voxels = double(inputs.size() > 1 ? measure(inputs[1]).voxels : volume.bounds().count());
    if (voxels > 0) sample.missing = (voxels - double(sample.finite.moments.count)) / voxels;
    return sample;
}

ScanSample sample_of_scan(const std::vector<Volume>& inputs, const AssessmentOptions& options) {
    const Volume& volume = inputs.front();
    if (volume.bounds().count() <= options.few_voxels) return sample_of_all(inputs);
    const std::vector<Box> patches = spread_patches(volume);
    const Volume mask = inputs.size() > 1 ? inputs[1] : all_voxels_of(volume);
    ScanSample sample = sample_of_all({stacked(volume, patches), stacked(mask, patches)});
    const ValueRange range = sample.finite.range;
    return range.min < options.level && range.max >= options.level ? sample : sample_of_all(inputs);
}

/// Answers questions about the shares of the values in a distribution that is not empty.
class Shares {
public:
    explicit Shares(const Distribution& distribution) : tallies_(distribution.tallies), range_(distribution.range) {
        for (const Tally& tally : tallies_) below_.push_back(below_.back() + tally.voxels);
    }

    double below(double level) const {
        if (level <= range_.min || level > range_.max) return level > range_.max ? 1 : 0;
        // The last bin holds a value that reaches the level, though it may start below it.
        return double(std::min(below_[first_from(level)], below_.back() - 1)) / double(below_.back());
    }

    /// Returns the least value with this share of the voxels at or below it.
    double percentile(double share) const {
        const auto end = std::lower_bound(below_.begin() + 1, below_.end() - 1, share * double(below_.back()));
        return tallies_[std::size_t(end - below_.begin()) - 1].least;
    }

    /// Returns the middle of the gap between the values on either side of a level.
    double middle_of_gap(double level) const {
        const std::size_t upper = first_from(level);
        if (upper == 0 || upper == tallies_.size()) return level;
        return tallies_[upper - 1].least / 2 + tallies_[upper].least / 2;
    }

    /// Returns the gap between the medians of the values below a level, and of those from there to below `end`.
    double contrast(double level, double end) const {
        const double dark = below(level), all = below(end);
        return dark > 0 && dark < all ? percentile((dark + all) / 2) - percentile(dark / 2) : 0;
    }

    /// Takes only the values below `end` for the bright side.
    Parting parting(double level, double end) const {
        const double middle = middle_of_gap(level), width = contrast(level, end) / 8;
        const auto height = [&](double at) { return below(at + width / 2) - below(at - width / 2); };
        std::array<double, 2> peaks{};
        for (int step = 0; step <= 32; ++step) {
            const double offset = step * width / 2;
            peaks[0] = std::max(peaks[0], height(middle - offset));
            if (middle + offset < end) peaks[1] = std::max(peaks[1], height(middle + offset));
        }
        return {level, below(level), height(middle) > 0 ? height(middle) / std::ranges::min(peaks) : 0};
    }

private:
    std::size_t first_from(double level) const {
        return std::size_t(std::ranges::lower_bound(tallies_, level, {}, &Tally::least) - tallies_.begin());
    }

    const Tallies& tallies_;
    ValueRange range_;
    std::vector<std::int64_t> below_{0};
};

/// Joins neighbours until the tallies are so few that Otsu's search takes no time. None is joined across a wide gap.
Tallies coarse(const Tallies& tallies) {
    constexpr std::size_t parts = 1024;
    const double widest = tallies.back().least / parts - tallies.front().least / parts;
    Tallies joined;
    for (std::size_t index = 0; index < tallies.size(); ++index)
        if (index % (tallies.size() / parts + 1) == 0 || tallies[index].least - joined.back().least > widest)
            joined.push_back(tallies[index]);
        else joined.back().add(tallies[index]);
    return joined;
}

/// Returns a patch in each corner, which is a tenth as wide as the volume.
std::vector<Block> corner_patches(const Volume& volume) {
    const Box bounds = volume.bounds();
    const Index3 size = highest(lowest(bounds.size() / 10, {128, 128, 1}), Index3::all(1));
    const Box starts{bounds.min + Index3{0, 0, bounds.size().z / 20},
                     bounds.max - size + Index3{1, 1, 1 - bounds.size().z / 20}};
    std::vector<Block> patches;
    for_each_voxel(Box::of_size(Index3::all(2)), [&](Index3 side) {
        Index3 start;
        for (int axis = 0; axis < 3; ++axis) start[axis] = (side[axis] == 0 ? starts.min : starts.max)[axis];
        patches.push_back(volume.read(Box::of_size(size, start)));
    });
    return patches;
}

bool have_one_value(const std::vector<Block>& corners) {
    ValueRange range;
    for (const Block& patch : corners) range.add(value_range(patch));
    return range.min == range.max;
}

/// NaN is no air.
bool show_air(const std::vector<Block>& corners, double level, double solid_share) {
    int dark_corners = 0;
    double solid_there = 0;
    for (const Block& patch : corners) {
        const double solid = 1 - double(count_on(below(patch, level))) / double(patch.box().count());
        if (solid > 0.1) continue;
        ++dark_corners;
        solid_there += solid;
    }
    return dark_corners >= 6 && solid_share > 3 * solid_there / dark_corners + 0.005;
}

} // namespace

Assessment assess_level(const Volume& volume, const std::optional<Volume>& within, const AssessmentOptions& options) {
    std::vector<Volume> inputs{volume};
    if (within) inputs.push_back(*within);
    const ScanSample sample = sample_of_scan(inputs, options);
    const Distribution& found = sample.finite;
    const double level = options.level;
    if (found.tallies.empty())
        return {.own = {level, 1},
                .next = {level, 1},
                .dark_at_lower = 1,
                .dark_at_higher = 1,
                .dark_median = level,
                .missing = sample.missing};

    const Shares shares(found);
    Assessment result{shares.parting(level, INFINITY)};
    const std::vector<double> levels = otsu_levels(coarse(found.tallies), options.classes + 1);
    const bool is_lower = levels.size() == options.classes && levels[0] < level;
    result.next = is_lower ? shares.parting(levels[0], level) : result.own;
    result.step = options.step.value_or(shares.contrast(level, INFINITY) / 20);
    result.dark_at_lower = std::min(result.own.dark, shares.below(shares.middle_of_gap(level) - result.step));
    result.dark_at_higher = std::max(result.own.dark, shares.below(shares.middle_of_gap(level) + result.step));
    const std::vector<Block> corners = corner_patches(volume);
    result.in_air = show_air(corners, level, 1 - result.own.dark);
    constexpr std::size_t most_phases = 32;
    const auto is_whole = [](const Tally& tally) { return tally.least == std::trunc(tally.least); };
    result.segmented = found.tallies.size() <= most_phases && std::ranges::all_of(found.tallies, is_whole);
    result.phases = found.tallies.size() <= most_phases ? found.tallies.size() : 0;
    // With all values on one side, the gap whose middle the steps should start from is not known.
    if (result.segmented && (found.range.min >= level || found.range.max < level))
        result.dark_at_lower = result.dark_at_higher = result.own.dark;
    result.dark_median = result.own.dark > 0 ? shares.percentile(result.own.dark / 2) : level;
    result.missing = sample.missing;
    // A mask may leave out all of the padding, and then only the corners show it.
    result.padded = result.in_air && !result.segmented && found.tallies.size() > 1 &&
                    (found.range.min < level ? found.tallies[1].least >= level : have_one_value(corners));
    return result;
}

Volume without_nan(const Volume& mask, const Volume& volume) {
    return map_bricks({volume, mask}, {.kind = Kind::mask, .position_independent = true},
                      [](const Box&, std::span<const Block> in) {
                          return inverted(either(inverted(within(in[0], -INFINITY, INFINITY)), inverted(in[1])));
                      });
}

Volume all_voxels_of(const Volume& volume) {
    return Volume::resident(Block::filled(volume.bounds(), SampleType::bit, 1), Kind::mask)
        .placed(volume.lattice().map, volume.lattice().space);
}

VoxelScale voxel_scale_of(const Lattice& lattice) {
    int dimensions = 0;
    double product = 1;
    for (int axis = 0; axis < 3; ++axis) {
        if (lattice.bounds.size()[axis] <= 1 && lattice.bounds.count() > 1) continue;
        ++dimensions;
        product *= length(lattice.map.axes[std::size_t(axis)]);
    }
    return {dimensions, std::pow(product, 1.0 / dimensions)};
}

} // namespace voxflow::plugins::measure

#include "scans/noise_level.hpp"

#include <voxflow/core/random.hpp>
#include <voxflow/volume/bricks.hpp>

#include <bit>
#include <numeric>

namespace voxflow::plugins::scans {
namespace {

/// Half of a normal distribution lies within this many deviations of its middle.
constexpr double normal_quartile = 0.6744897501960817;

/// A size is counted in the bin that the first bits of its double name, so a bin spans 3% at most.
constexpr int dropped_bits = 47;
constexpr std::size_t size_bins = std::size_t{1} << (63 - dropped_bits);

std::size_t bin_of_size(double size) { return std::size_t(std::bit_cast<std::uint64_t>(size) >> dropped_bits); }
double start_of_bin(std::size_t bin) { return std::bit_cast<double>(std::uint64_t{bin} << dropped_bits); }

struct BinCount {
    std::size_t bin;
    std::int64_t cells;
};

struct CellCounts {
    std::vector<BinCount> sizes;
    std::int64_t two_valued = 0;

    auto fields() { return std::tie(sizes, two_valued); }
};

struct Corner {
    std::ptrdiff_t offset;
    double sign;
};

/// Returns the corners of a cell in a block of this size. `reach` is 1 along the cell's axes, and else 0.
std::vector<Corner> corners_of(Index3 reach, Index3 size) {
    std::vector<Corner> corners;
    for_each_voxel({{}, reach}, [&](Index3 at) {
        corners.push_back(
            {at.x + size.x * (at.y + std::ptrdiff_t{size.y} * at.z), (at.x + at.y + at.z) % 2 == 0 ? 1.0 : -1.0});
    });
    return corners;
}

/// Counts the cells whose first voxel is in `box`.
CellCounts count_cells(const Block& block, const Box& box, const Box& bounds, Index3 reach) {
    if (block.uniform()) return {};
    const bool whole_numbers = block.type() != SampleType::float32 && block.type() != SampleType::float64;
    const Index3 step = reach + Index3::all(1), last = lowest(box.max, bounds.max - reach);
    Index3 first = box.min;
    for (int axis = 0; axis < 3; ++axis) first[axis] += (first[axis] - bounds.min[axis]) % step[axis];
    CellCounts result;
    std::vector<std::int64_t> counts(size_bins);
    const std::vector<Corner> corners = corners_of(reach, block.box().size());
    for (int z = first.z; z <= last.z; z += step.z) {
        const Box layer{{block.box().min.x, block.box().min.y, z}, {block.box().max.x, block.box().max.y, z + reach.z}};
        const Block samples = block.reframed(layer).converted(SampleType::float64).dense();
        for (int y = first.y; y <= last.y; y += step.y) {
            Random dither(std::uint64_t(y - bounds.min.y), std::uint64_t(z - bounds.min.z));
            const std::uint64_t row_key = dither.bits();
            const double* row = samples.row<double>(y, z).data();
            for (int x = first.x; x <= last.x; x += step.x) {
                const double* cell = row + (x - layer.min.x);
                double sum = 0, low = cell[0], high = cell[0];
                for (const Corner& corner : corners) {
                    sum += corner.sign * (cell[corner.offset] - cell[0]);
                    low = std::min(low, cell[corner.offset]);
                    high = std::max(high, cell[corner.offset]);
                }
                if (low == high || !std::isfinite(sum)) continue;
                const auto is_between = [&](const Corner& corner) {
                    return cell[corner.offset] > low && cell[corner.offset] < high;
                };
                // A line's cells cannot have more than two values.
                if (corners.size() > 2 && std::ranges::none_of(corners, is_between)) ++result.two_valued;
                // Whole numbers are spread evenly between their neighbours, or their median would move in steps.
                if (whole_numbers) sum += Random(row_key, std::uint64_t(x - bounds.min.x)).uniform() - 0.5;
                ++counts[bin_of_size(std::abs(sum))];
            }
        }
    }
    for (std::size_t bin = 0; bin < size_bins; ++bin)
        if (counts[bin] > 0) result.sizes.push_back({bin, counts[bin]});
    return result;
}

} // namespace

double noise_level(const Volume& volume) {
    const Box bounds = volume.bounds();
    if (bounds.count() < 2) return 0;
    const Index3 reach = lowest(bounds.size() - Index3::all(1), Index3::all(1));
    std::vector<std::int64_t> counts(size_bins);
    std::int64_t two_valued = 0;
    reduce_bricks(
        {volume}, {reach, EdgeRule::repeat},
        [&](const Box& box, std::span<const Block> blocks) { return count_cells(blocks[0], box, bounds, reach); },
        [&](const CellCounts& part) {
            for (const BinCount& size : part.sizes) counts[size.bin] += size.cells;
            two_valued += part.two_valued;
        });
    const std::int64_t cells = std::reduce(counts.begin(), counts.end());
    if (2 * two_valued >= cells) return 0;
    double below = double(cells) / 2;
    std::size_t bin = 0;
    for (; below > double(counts[bin]); ++bin) below -= double(counts[bin]);
    if (bin == 0) return 0;
    const double median = std::lerp(start_of_bin(bin), start_of_bin(bin + 1), below / double(counts[bin]));
    return median / normal_quartile / std::sqrt(double(Box{{}, reach}.count()));
}

} // namespace voxflow::plugins::scans

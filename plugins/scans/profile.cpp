#include "scans/profile.hpp"

#include "scans/counted_voxels.hpp"

#include <voxflow/core/work.hpp>
#include <voxflow/volume/bricks.hpp>

#include <numeric>

namespace voxflow::plugins::scans {
namespace {

/// Says that each slice from `first` to `last` gains so many voxels, whose values have this sum.
struct SliceSum {
    int first, last;
    std::int64_t voxels = 0;
    double sum = 0;
};

std::vector<SliceSum> sums_of_tile(std::span<const Block> blocks, int axis) {
    const Box box = blocks[0].box();
    if (counted_voxels(blocks).uniform() == 0) return {};
    const std::int64_t voxels = box.count() / box.size()[axis];
    return {{box.min[axis], box.max[axis], voxels, blocks[0].at(box.min) * double(voxels)}};
}

std::vector<SliceSum> sums_of_brick(std::span<const Block> blocks, int axis) {
    const Box box = blocks[0].box();
    const Block counted = counted_voxels(blocks);
    if (counted.uniform() == 0) return {};
    CountedRows rows(blocks[0], counted);
    const auto slices = std::size_t(box.size()[axis]);
    std::vector<double> sums(slices);
    // Each entry is how many more voxels a slice has than the one before.
    std::vector<std::int64_t> steps(slices + 1);
    const std::vector<double> ones(std::size_t(box.size().x), 1);
    for_each_row(box, [&](int y, int z) {
        const std::span<const double> row = rows.row(y, z);
        if (axis == 0) {
            std::ranges::transform(sums, row, sums.begin(), std::plus());
            for_each_run(counted, y, z, [&](int begin, int end) {
                ++steps[std::size_t(begin)];
                --steps[std::size_t(end)];
            });
            return;
        }
        const auto slice = std::size_t((axis == 1 ? y : z) - box.min[axis]);
        sums[slice] += dot_product(row, ones);
        for_each_run(counted, y, z, [&](int begin, int end) {
            steps[slice] += end - begin;
            steps[slice + 1] -= end - begin;
        });
    });
    std::partial_sum(steps.begin(), steps.end(), steps.begin());
    std::vector<SliceSum> result;
    for (std::size_t slice = 0; slice < slices; ++slice)
        result.push_back({box.min[axis] + int(slice), box.min[axis] + int(slice), steps[slice], sums[slice]});
    return result;
}

/// Returns the distance between the planes of neighbouring slices. On a sheared lattice that is less than the step.
double distance_of_slices(const Affine& map, int axis) {
    const auto step = [&](int along) { return map.axes[std::size_t(along % 3)]; };
    return std::abs(dot(step(axis), normalized(cross(step(axis + 1), step(axis + 2)))));
}

} // namespace

Table profile(const Volume& volume, const std::optional<Volume>& within, int axis) {
    const int first = volume.bounds().min[axis];
    const auto slices = std::size_t(volume.bounds().size()[axis]);
    require_memory(double(slices) * 4 * sizeof(double), "a row for each slice");
    Column::Integers indices(slices), voxels(slices + 1);
    Column::Numbers positions(slices), means(slices);
    const std::vector<Volume> inputs = with_mask(volume, within);
    reduce_bricks(
        plan_bricks(inputs),
        [&](const Brick& brick) {
            return (brick.tile ? sums_of_tile : sums_of_brick)(read_brick(inputs, brick), axis);
        },
        [&](const std::vector<SliceSum>& parts) {
            for (const SliceSum& part : parts) {
                // Only the steps of the counts are noted here, so a tile of zeros costs the same however long it is.
                const auto begin = std::size_t(part.first - first), end = std::size_t(part.last - first) + 1;
                voxels[begin] += part.voxels;
                voxels[end] -= part.voxels;
                if (part.sum != 0)
                    for (std::size_t slice = begin; slice < end; ++slice) means[slice] += part.sum;
            }
        });
    voxels.pop_back();
    std::partial_sum(voxels.begin(), voxels.end(), voxels.begin());
    const double distance = distance_of_slices(volume.lattice().map, axis);
    for (std::size_t slice = 0; slice < slices; ++slice) {
        indices[slice] = first + std::int64_t(slice);
        positions[slice] = double(slice) * distance;
        means[slice] =
            voxels[slice] > 0 ? means[slice] / double(voxels[slice]) : std::numeric_limits<double>::quiet_NaN();
    }
    Columns columns;
    columns.push_back({"index", std::move(indices)});
    columns.push_back({"position", std::move(positions)});
    columns.push_back({"voxels", std::move(voxels)});
    columns.push_back({"mean", std::move(means)});
    return Table(std::move(columns));
}

} // namespace voxflow::plugins::scans

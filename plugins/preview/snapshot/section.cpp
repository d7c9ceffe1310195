#include "preview/snapshot/section.hpp"

#include <voxflow/core/work.hpp>

namespace voxflow::plugins::preview {
namespace {

/// Stops are the voxels that are sampled along one axis. They are grouped in batches, each of which is read at once.
struct Stops {
    std::vector<int> voxels;
    /// Gives the index of each batch's first stop, and at the end the number of stops.
    std::vector<std::size_t> starts;

    Stops(int first, int size, int most) {
        const int count = std::min(size, most);
        // Where samples are far apart, reading each alone is cheaper than making the voxels between them.
        const int batch_length = size / count > 32 ? 1 : 256;
        for (int stop = 0; stop < count; ++stop) {
            const int voxel = first + int((2 * std::int64_t{stop} + 1) * size / (2 * count));
            if (stop == 0 || floor_divide(voxel, batch_length) != floor_divide(voxels.back(), batch_length))
                starts.push_back(voxels.size());
            voxels.push_back(voxel);
        }
        starts.push_back(voxels.size());
    }
    std::size_t batches() const { return starts.size() - 1; }
};

} // namespace

Section section_of(const Volume& volume, int axis, int index, int most_columns, int most_rows) {
    const int across = axes_across(axis).first, down = axes_across(axis).second;
    const Box& bounds = volume.bounds();
    const Stops columns(bounds.min[across], bounds.size()[across], most_columns);
    const Stops rows(bounds.min[down], bounds.size()[down], most_rows);
    const auto voxel_at = [&](std::size_t column, std::size_t row) {
        Index3 voxel = Index3::all(index);
        voxel[across] = columns.voxels[column];
        voxel[down] = rows.voxels[row];
        return voxel;
    };
    Section section{int(columns.voxels.size()), int(rows.voxels.size())};
    section.values.resize(columns.voxels.size() * rows.voxels.size());
    parallel_for(columns.batches() * rows.batches(), [&](std::size_t task) {
        const std::size_t column_batch = task % columns.batches(), row_batch = task / columns.batches();
        const std::size_t left = columns.starts[column_batch], right = columns.starts[column_batch + 1];
        const std::size_t top = rows.starts[row_batch], bottom = rows.starts[row_batch + 1];
        const Box box{voxel_at(left, top), voxel_at(right - 1, bottom - 1)};
        const std::optional<double> uniform = volume.uniform(box);
        const Block block = uniform ? Block() : volume.read(box);
        for (std::size_t row = top; row < bottom; ++row)
            for (std::size_t column = left; column < right; ++column)
                section.values[row * columns.voxels.size() + column] =
                    uniform ? *uniform : block.at(voxel_at(column, row));
    });
    return section;
}

} // namespace voxflow::plugins::preview

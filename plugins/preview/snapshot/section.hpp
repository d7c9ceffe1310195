#pragma once

#include <voxflow/volume/volume.hpp>

namespace voxflow::plugins::preview {

/// Samples of one slice of a volume, in rows. They are all of its voxels, or evenly spread ones.
struct Section {
    int columns = 0, rows = 0;
    std::vector<double> values = {};

    double at(int column, int row) const {
        return values[std::size_t(row) * std::size_t(columns) + std::size_t(column)];
    }
};

/// The two axes that run across and down a slice that is normal to `axis`.
inline std::pair<int, int> axes_across(int axis) { return {axis == 0 ? 1 : 0, axis == 2 ? 1 : 2}; }

/// Reads at most so many columns and rows of the slice at `index` along `axis`, and no voxel outside that slice.
Section section_of(const Volume& volume, int axis, int index, int most_columns, int most_rows);

} // namespace voxflow::plugins::preview

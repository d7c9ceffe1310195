#pragma once

#include <voxflow/volume/volume.hpp>

namespace voxflow::plugins::preview {

/// A section holds samples of one slice of a volume, in rows. They are either all of the slice's voxels or evenly
/// spread ones.
struct Section {
    int columns = 0, rows = 0;
    std::vector<double> values = {};

    double at(int column, int row) const {
        return values[std::size_t(row) * std::size_t(columns) + std::size_t(column)];
    }
};

/// Returns the two axes that run across and down a slice that is normal to `axis`.
inline std::pair<int, int> axes_across(int axis) { return {axis == 0 ? 1 : 0, axis == 2 ? 1 : 2}; }

/// Reads the slice at `index` along `axis`, in at most `most_columns` by `most_rows` samples. No voxel outside that
/// slice is read.
Section section_of(const Volume& volume, int axis, int index, int most_columns, int most_rows);

} // namespace voxflow::plugins::preview

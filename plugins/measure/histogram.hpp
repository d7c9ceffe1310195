#pragma once

#include <voxflow/table/table.hpp>
#include <voxflow/volume/volume.hpp>

namespace voxflow::plugins::measure {

struct Histogram {
    /// The edges bound equal bins, from the least value to the greatest. Each bin holds its low edge, and the last one
    /// holds its high edge too.
    std::vector<double> edges;
    std::vector<std::int64_t> voxels;
    /// Otsu's method (1979) splits the values into the two classes with the greatest variance between them, and this is
    /// the least value of the upper class. It is exact for samples of up to 16 bits; wider ones are first sorted into
    /// 16,384 bins. It is empty if there are fewer than two different values.
    std::optional<double> otsu;

    Table table() const;
};

/// Counts the finite values at the voxels where `within`, a mask on the same lattice, is on.
Histogram histogram(const Volume& volume, const std::optional<Volume>& within, std::size_t bins);

} // namespace voxflow::plugins::measure

#pragma once

#include <voxflow/table/table.hpp>
#include <voxflow/volume/volume.hpp>

namespace voxflow::plugins::measure {

struct Histogram {
    /// Equal bins from the least value to the greatest. Each holds its low edge, and the last its high edge too.
    std::vector<double> edges;
    std::vector<std::int64_t> voxels;
    /// The least value of the upper of the two classes with the greatest variance between them (Otsu, 1979).
    /// Exact for samples of up to 16 bits; wider ones are first sorted into 16,384 bins. Empty with under two values.
    std::optional<double> otsu;

    Table table() const;
};

/// Counts the finite values at the voxels where `within`, a mask on the same lattice, is on.
Histogram histogram(const Volume& volume, const std::optional<Volume>& within, std::size_t bins);

} // namespace voxflow::plugins::measure

#pragma once

#include <voxflow/volume/volume.hpp>

/// An operator that has an optional mask counts the voxels that lie within it and have a finite value.
namespace voxflow::plugins::scans {

/// Returns the volume and, if there is one, the mask on the volume's lattice.
std::vector<Volume> with_mask(const Volume& volume, const std::optional<Volume>& within);

/// Takes the blocks of those volumes, and returns the voxels that count. For uniform blocks that is uniform too.
Block counted_voxels(std::span<const Block> blocks);

/// Calls `visit(begin, end)` for each unbroken line of on voxels in a row of bits. Both count from the row's start.
template <class Visit>
void for_each_run(const Block& bits, int y, int z, Visit&& visit) {
    const Word* row = bits.bits(y, z);
    int begin = -1;
    for (int word = 0; word < bits.words(); ++word) {
        const Word before = row[word] << 1 | (begin < 0 ? 0 : 1);
        for_each_bit(row[word] ^ before, [&](int bit) {
            const int x = word * word_bits + bit;
            if (begin < 0) begin = x;
            else visit(std::exchange(begin, -1), x);
        });
    }
    if (begin >= 0) visit(begin, bits.box().size().x);
}

/// Gives the rows of a block as doubles, in which the voxels that do not count are 0.
class CountedRows {
public:
    CountedRows(const Block& samples, Block counted);

    /// The row lasts until the next call.
    std::span<const double> row(int y, int z);

private:
    Block samples_, counted_;
    std::vector<double> row_;
};

/// Returns the sum of the products of two rows' numbers.
double dot_product(std::span<const double> one, std::span<const double> other);

} // namespace voxflow::plugins::scans

#pragma once

#include <voxflow/volume/block.hpp>

#include <vector>

namespace voxflow::plugins::volume {

/// Holds a box of bits as one long string of words, so that a step of dilation is a few plain loops. A step wrongly
/// carries bits from the end of one row or slice into the next. That error moves inwards by only one voxel with each
/// step, so it never gets through the halo.
class BitString {
public:
    /// The mask must not be uniform. No dilation may take more than `most_steps`, which must be at most 128.
    BitString(const Block& mask, Index3 most_steps);

    void invert();
    /// Takes as many steps as the axis with the most has. Each axis takes part in as many of the first as it has. The
    /// time grows with the logarithm of their number.
    void dilate(Index3 steps, int connectivity);
    Block to_block(const Box& box);

private:
    /// A string has words to spare at each end, so that every word has all its neighbours.
    using Words = std::vector<Word>;
    /// These say how far away the neighbours are: in bits along x, and in words along y and z.
    using Strides = Vector3<std::size_t>;

    Word* start(Words& words) const { return words.data() + padding_; }
    /// Turns each voxel on that has a neighbour on, where the neighbours are `distance` voxels away along each axis.
    void leap(Index3 distance, int connectivity);
    /// Turns a voxel on in `to` if it or a neighbour is on in `from`. Only axes whose stride is not zero count.
    void spread(Words& from, Strides strides, Words& to) const;

    Box box_;
    /// These are the lengths of a row, a slice, the whole box and what is spare at each end, in words.
    std::size_t row_, slice_, count_, padding_;
    Words bits_, spare_, third_;
};

} // namespace voxflow::plugins::volume

#pragma once

#include <voxflow/volume/block.hpp>

namespace voxflow::plugins::volume {

/// Names one derivative along the axes of a lattice, in steps of one voxel.
struct Stencil {
    int axis = 0;
    /// A second derivative is taken along this axis too, which may be the same.
    std::optional<int> second_axis = {};
    /// The samples of a first derivative lie half a voxel below the centres along this axis, as a staggered grid's do.
    std::optional<int> face_axis = {};
};

/// Takes central differences in a block of which only some samples are known. Where a central difference would need
/// another sample, it takes the nearest difference that needs none, and gives 0 if there is none.
class Differences {
public:
    /// `known` is a dense block of uint8 on the samples' box, which is 1 at the known samples and else 0.
    Differences(const Block& samples, Block known);

    /// Returns how many voxels of the block a stencil needs on each side, along its own axes.
    static int reach(bool is_second) { return is_second ? 2 : 1; }

    /// Fills `row` with the derivative at the centres of the voxels from `first` on. It means nothing at those that are
    /// not known.
    void fill(const Stencil& stencil, Index3 first, std::span<double> row) const;

private:
    Block samples_, known_;
};

} // namespace voxflow::plugins::volume

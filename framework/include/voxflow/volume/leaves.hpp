#pragma once

#include <voxflow/volume/sparse_block.hpp>

#include <functional>

/// These functions make sparse blocks with code that was written for plain ones.
namespace voxflow {

struct PortionMaker {
    /// Returns the value of all voxels of a box, if it is quick to tell that they have one.
    std::function<std::optional<double>(const Box&)> uniform;
    std::function<Block(const Box&)> make;
    /// `make` works this far beyond its box, which counts against small boxes.
    Index3 halo = {};
};

/// Makes a sparse block from as few voxels as pays. It cuts the box between leaves, skips the uniform parts, and makes
/// the others. The result is whole if making the box in one go is cheapest.
SparseBlock sparse_block_of(const Box& box, SampleType type, const PortionMaker& maker);

/// Returns the samples of a box from blocks that cover it between them. The result is whole if those that are whole
/// cover most of the box.
SparseBlock joined(const Box& box, SampleType type, std::span<const std::shared_ptr<const SparseBlock>> parts);

/// Gets one block for each input, all on one box, and returns a block on that box.
using SampleMap = std::function<Block(std::span<const Block> inputs)>;

/// Applies a function whose result at a voxel depends only on the inputs' samples there. The inputs are on one box. The
/// function sees only their stored leaves, each as one row of a box that is no place in the volume.
SparseBlock map_samples(std::span<const SparseBlock> inputs, SampleType type, const SampleMap& map);

} // namespace voxflow

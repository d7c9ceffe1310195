#pragma once

#include <voxflow/volume/sparse_block.hpp>

#include <functional>

namespace voxflow::plugins::volume {

/// Holds the bits of a mask, which are made once, brick by brick, and spilled when they must be. Any box can then be
/// read for the cost of a copy. The mask is off beyond its bounds. Copies of a stored mask share its bits.
class StoredMask {
public:
    /// Returns the value of all voxels of a box, if it is quick to tell that they have one.
    using Uniform = std::function<std::optional<double>(const Box&)>;

    /// Calls `make` for each brick that `uniform` has no value for. This is a global step. `make` must be pure, like a
    /// recipe, and `uniform` is not kept. `make` may return a part of its box, beyond which the voxels are then off.
    StoredMask(const Box& bounds, Index3 brick_shape, const Uniform& uniform, std::function<Block(const Box&)> make);

    Block read(const Box& box) const;
    SparseBlock read_leaves(const Box& box) const;
    /// Returns the value of a box whose bricks are all on, or that is clear of what each has on.
    std::optional<double> uniform(const Box& box) const;
    /// Returns a box within a given one that holds all of its voxels that are on.
    Box on_within(const Box& box) const;

private:
    struct Bricks;
    std::shared_ptr<const Bricks> bricks_;
};

} // namespace voxflow::plugins::volume

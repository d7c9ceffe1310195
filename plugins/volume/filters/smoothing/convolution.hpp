#pragma once

#include <voxflow/volume/block.hpp>

#include <functional>
#include <vector>

namespace voxflow::plugins::volume {

/// Has one symmetric kernel for each axis. Weight i belongs to the two neighbours at distance i + 1, and the middle has
/// no weight of its own. Each pair of neighbours adds its weighted difference from the sample instead, so a constant
/// stays exactly what it is.
using KernelWeights = std::array<std::vector<double>, 3>;

/// Gives a convolution its samples, a few slices at a time and in rising order of z.
struct SliceSource {
    /// Beyond this box, the nearest sample within it repeats.
    Box bounds;
    /// Returns a block that holds at least the given box, which is within the bounds.
    std::function<Block(const Box&)> read;
};

/// Applies the kernels along z, y and x in turn, and returns `box` as `type`, which is float32 or float64.
Block convolved_box(const SliceSource& source, const Box& box, const KernelWeights& weights, SampleType type);

} // namespace voxflow::plugins::volume

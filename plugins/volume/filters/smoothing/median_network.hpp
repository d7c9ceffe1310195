#pragma once

#include <voxflow/volume/box.hpp>

#include <vector>

namespace voxflow::plugins::volume {

/// A median network is a fixed list of steps on numbered wires, which finds the medians of several windows that lie
/// side by side along y and z. It has no branch, so each wire can carry the samples of many voxels along x at once.
///
/// A window is sorted by merging its sorted parts, with Batcher's odd-even merge. The parts are chosen so that
/// neighbouring windows have most of them in common, as in Adams, "Fast Median Filters Using Separable Sorting
/// Networks" (2021). Steps that no median depends on are left out.
struct MedianNetwork {
    using Wire = std::uint32_t;

    /// A comparison reads two wires, and puts the lesser and the greater value on two others, or on the same ones.
    struct Comparison {
        Wire a, b, low, high;
    };
    /// A load puts on a wire the sample that lies at an offset from the centre of the first window.
    struct Load {
        Index3 offset;
        Wire wire;
    };
    /// A stage has some loads, and then the comparisons that need no further ones.
    struct Stage {
        std::vector<Load> loads = {};
        std::vector<Comparison> comparisons = {};
    };

    /// These are the offsets of the windows' centres from the first.
    Box centres;
    std::vector<Stage> stages = {};
    /// These wires end with the medians, in the order of `for_each_voxel(centres)`.
    std::vector<Wire> medians = {};
    std::size_t wire_count = 0;
};

/// Returns the network for so many windows along y and z, each of which reaches `radius` from its centre.
MedianNetwork median_network(Index3 radius, int along_y, int along_z);

} // namespace voxflow::plugins::volume

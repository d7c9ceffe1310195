#pragma once

#include <voxflow/core/serialise.hpp>
#include <voxflow/volume/brick_plan.hpp>
#include <voxflow/volume/volume.hpp>

/// With these functions an operator sees a volume brick by brick, and so works at any size. Brick functions must be
/// pure, like recipes. Several inputs are read at the same indices, and the first one gives the lattice.
namespace voxflow {

/// Says what a brick function sees round its brick.
struct Halo {
    /// The halo is equally wide along all axes, or as wide as is given for each. A filter that needs none across a flat
    /// image should ask for none.
    constexpr Halo(int width = 0, EdgeRule rule = EdgeRule::background) : voxels(Index3::all(width)), edge(rule) {}
    constexpr Halo(Index3 widths, EdgeRule rule = EdgeRule::background) : voxels(widths), edge(rule) {}

    Index3 voxels;
    EdgeRule edge;
};

struct MapOptions {
    Kind kind = Kind::scalar;
    SampleType type = SampleType::float32; ///< A mask ignores this, since it is stored as bits.
    Halo halo = {};
    double background = 0;
    /// Promises that the function treats all positions alike, so that one voxel can answer for a uniform region.
    /// Sparse inputs then give a sparse result, and the function sees only their stored leaves and what is near them.
    /// Without a halo it may get those leaves as the rows of a box that is no place in the volume.
    bool position_independent = false;
};

/// Gets a box and one block for each input, on that box and its halo. Returns the block of the box.
using BrickMap = std::function<Block(const Box& box, std::span<const Block> inputs)>;

/// Makes the result of a local operator, whose voxels depend only on those of the inputs near them. Nothing is computed
/// until the result is read.
Volume map_bricks(std::vector<Volume> inputs, const MapOptions& options, BrickMap map);

/// Returns the bricks that suit these inputs. A tile is uniform in all of them, its halo included.
BrickPlan plan_bricks(const std::vector<Volume>& inputs, const Halo& halo = {});
/// Returns the bricks of a region within one volume's bounds, cut to a shape of your choice.
BrickPlan plan_bricks(const Volume& volume, const Box& region, Index3 shape);

/// Reads one block for each input, on a brick of `plan_bricks` and its halo.
std::vector<Block> read_brick(const std::vector<Volume>& inputs, const Brick& brick, const Halo& halo = {});

namespace detail {
void reduce_bricks(const BrickPlan& plan, const std::function<std::string(const Brick&)>& part,
                   const std::function<void(std::string_view)>& merge);
} // namespace detail

/// Makes a global step, whose result depends on all bricks. `part(brick)` returns something `Serialisable`, and
/// `merge(part)` gets those in brick order.
/// Under MPI each rank makes some of the parts and merges them all, so `part` must leave no other trace.
template <class MakePart, class Merge>
void reduce_bricks(const BrickPlan& plan, MakePart&& part, Merge&& merge) {
    detail::reduce_bricks(
        plan, [&](const Brick& brick) { return to_bytes(part(brick)); },
        [&](std::string_view bytes) { merge(from_bytes<decltype(part(Brick{}))>(bytes)); });
}

/// Makes a global step over volumes: `part(box, blocks)` gets one block for each input, on the box and its halo.
template <class MakePart, class Merge>
void reduce_bricks(const std::vector<Volume>& inputs, const Halo& halo, MakePart&& part, Merge&& merge) {
    reduce_bricks(
        plan_bricks(inputs, halo),
        [&](const Brick& brick) { return part(brick.box, std::span<const Block>(read_brick(inputs, brick, halo))); },
        merge);
}

/// Makes the bricks on all threads, and hands them to `take` one at a time, in order. It is meant for writers.
void for_each_brick(const Volume& volume, const std::function<void(const Block&)>& take);

} // namespace voxflow

#pragma once

#include <voxflow/volume/box.hpp>

#include <functional>
#include <memory>
#include <vector>

namespace voxflow {

struct Brick {
    std::size_t index = 0;
    Box box;
    /// A tile has one value throughout and may be of any size. Other bricks are no larger than the plan's shape.
    bool tile = false;
    /// This says how far through the bounds the brick lies, from 0 to below 1. It never falls from one brick to the
    /// next. Under MPI it decides which rank makes the brick.
    double place = 0;
};

/// Cuts bounds into bricks, which are ordered by their first voxel in z, y, x. Copies of a plan share its bricks.
class BrickPlan {
public:
    static constexpr std::size_t max_bricks = std::size_t{1} << 24;

    /// Cuts at multiples of `shape`, but leaves whole each box for which `is_tile` holds.
    /// Throws if that takes more than `max_bricks`.
    BrickPlan(const Box& bounds, Index3 shape, const std::function<bool(const Box&)>& is_tile = nullptr);

    /// Cuts the bounds into bricks of about `voxels` each, whose samples follow one another in a file with x fastest.
    static BrickPlan in_file_order(const Box& bounds, std::int64_t voxels);

    std::size_t size() const;
    const Brick& operator[](std::size_t index) const;

    /// Returns whether `test` holds for every brick that overlaps `box`. It stops at the first for which it does not.
    bool all_overlapping(const Box& box, const std::function<bool(const Brick&)>& test) const;
    std::vector<Brick> overlapping(const Box& box) const;

private:
    struct Tree;
    explicit BrickPlan(std::shared_ptr<const Tree> tree) : tree_(std::move(tree)) {}
    std::shared_ptr<const Tree> tree_;
};

} // namespace voxflow

#pragma once

#include "support/support.hpp"

#include <voxflow/volume/bricks.hpp>

namespace voxflow::test {

/// Returns how many bricks of a volume are not tiles.
inline std::size_t busy_bricks(const Volume& volume) {
    const BrickPlan plan = plan_bricks({volume});
    std::size_t count = 0;
    for (std::size_t index = 0; index < plan.size(); ++index) count += plan[index].tile ? 0 : 1;
    return count;
}

/// Returns how many bytes the bricks of a volume take as sparse blocks.
inline std::size_t bytes_in_leaves(const Volume& volume) {
    const BrickPlan plan = plan_bricks({volume});
    std::size_t bytes = 0;
    for (std::size_t index = 0; index < plan.size(); ++index)
        if (!plan[index].tile) bytes += volume.read_leaves(plan[index].box).byte_count();
    return bytes;
}

/// Fails unless a small volume has leaves, and its boxes have the same samples whether they are read as plain blocks,
/// read as leaves or said to be uniform.
inline void check_sparse(const Volume& volume, Random& random) {
    REQUIRE(volume.has_leaves());
    const Box bounds = volume.bounds();
    const Block whole = volume.read(bounds);
    for (int round = 0; round < 24; ++round) {
        Box box;
        for (int axis = 0; axis < 3; ++axis) {
            box.min[axis] = between(random, bounds.min[axis], bounds.max[axis]);
            box.max[axis] = std::min(bounds.max[axis], box.min[axis] + between(random, 0, round % 2 == 0 ? 6 : 70));
        }
        const Block expected = whole.reframed(box);
        CHECK(same_samples(volume.read_leaves(box).block(), expected));
        if (const auto value = volume.uniform(box))
            CHECK(same_samples(Block::filled(box, volume.type(), *value), expected));
    }
}

} // namespace voxflow::test

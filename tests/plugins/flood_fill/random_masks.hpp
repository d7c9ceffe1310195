#pragma once

#include "flood_fill/brick_runs.hpp"
#include "support/support.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>

namespace voxflow::test {

using plugins::flood_fill::Connectivity;
using plugins::flood_fill::Sides;

/// Returns the on voxels of each component, found one neighbour at a time. The largest component comes first, and
/// those of the same size are in the order of their first voxels.
inline std::vector<std::vector<Index3>> slow_components(const Block& mask, Connectivity connectivity) {
    Block left = mask.reframed(mask.box().grown(1)).dense();
    std::vector<std::vector<Index3>> parts;
    for_each_voxel(mask.box(), [&](Index3 start) {
        if (left.at(start) == 0) return;
        auto& part = parts.emplace_back(1, start);
        left.fill({start, start}, 0);
        for (std::size_t next = 0; next < part.size(); ++next)
            for_each_voxel(Box{{}, {}}.grown(1), [&](Index3 step) {
                const Index3 near = part[next] + step;
                if (std::abs(step.x) + std::abs(step.y) + std::abs(step.z) > reach_of(connectivity) ||
                    left.at(near) == 0)
                    return;
                left.fill({near, near}, 0);
                part.push_back(near);
            });
    });
    std::ranges::stable_sort(parts, std::greater{}, [](const auto& part) { return part.size(); });
    return parts;
}

/// Returns a block in which the voxels of each part have `value(index)`, and all others are 0.
inline Block drawn(const Box& box, SampleType type, const std::vector<std::vector<Index3>>& parts,
                   const std::function<double(std::size_t)>& value) {
    Block block = Block::filled(box, type, 0).dense();
    for (std::size_t index = 0; index < parts.size(); ++index)
        if (const double own = value(index); own != 0)
            for (const Index3 voxel : parts[index]) block.fill({voxel, voxel}, own);
    return block;
}

inline bool touches(const std::vector<Index3>& part, const Box& bounds, Sides sides) {
    return std::ranges::any_of(part, [&](Index3 voxel) {
        for (int axis = 0; axis < 3; ++axis)
            for (const bool high : {false, true})
                if (bounds.size()[axis] > 1 && (sides & plugins::flood_fill::side(axis, high)) != 0 &&
                    voxel[axis] == (high ? bounds.max : bounds.min)[axis])
                    return true;
        return false;
    });
}

/// Calls `test` with random masks, cut into random bricks and tiles, on several numbers of threads.
inline void on_random_masks(const std::function<void(Random&, const Block&, const Volume&, Connectivity)>& test) {
    on_each_simd_path([&] {
        Random random(1);
        for (int round = 0; round < 90; ++round) {
            INFO("round ", round);
            const Block mask = random_mask(random, random_box(random, {200, 11, 11}),
                                           std::array{0.0, 0.07, 0.15, 0.35, 0.7, 0.9, 1.0}[round % 7]);
            const Index3 shape =
                round % 5 == 0 ? Index3::all(256) : random_box(random, {round % 4 == 0 ? 9 : 140, 6, 6}).size();
            const int threads = std::array{1, 2, 5, 16}[round / 3 % 4];
            const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
            tbb::task_arena(threads).execute([&] {
                test(random, mask, volume_of(mask, shape, round % 2 == 0),
                     std::array{Connectivity::faces, Connectivity::edges, Connectivity::corners}[round % 3]);
            });
        }
    });
}

} // namespace voxflow::test

#pragma once

#include "support/support.hpp"

namespace voxflow::test {

inline Block random_samples(Random& random, const Box& box, SampleType type) {
    return block_of(box, type, [&](Index3) { return double(between(random, 0, 200)); });
}

inline Index3 random_steps(Random& random, int most) {
    return {between(random, 0, most), between(random, 0, most), between(random, 0, most)};
}

inline Index3 random_bricks(Random& random) { return random_steps(random, 20) + Index3::all(3); }

/// Calls `visit(step, value)` for each voxel of the window round a voxel. Edge voxels repeat beyond the block.
template <class Visit>
void for_window(const Block& block, Index3 voxel, Index3 reach, Visit visit) {
    for_each_voxel(Box{-reach, reach}, [&](Index3 step) {
        visit(step, block.at(lowest(highest(voxel + step, block.box().min), block.box().max)));
    });
}

/// Returns the largest difference between a block's samples and the expected ones.
inline double largest_error(const Block& block, const std::function<double(Index3)>& expected) {
    double error = 0;
    for_each_voxel(block.box(),
                   [&](Index3 voxel) { error = std::max(error, std::abs(block.at(voxel) - expected(voxel))); });
    return error;
}

inline Block whole(const Volume& volume) { return volume.read(volume.bounds()); }

/// Returns the values of the window round a voxel, sorted.
inline std::vector<double> sorted_window(const Block& samples, Index3 voxel, Index3 radius) {
    std::vector<double> values;
    for_window(samples, voxel, radius, [&](Index3, double value) { values.push_back(value); });
    std::sort(values.begin(), values.end());
    return values;
}

/// Calls `check(samples, volume, radius)` for random volumes of four types and random radii, on each SIMD path.
inline void for_random_windows(const std::function<void(const Block&, const Volume&, Index3)>& check) {
    on_each_simd_path([&] {
        Random random(1);
        for (int round = 0; round < 12; ++round) {
            const auto type = std::array{SampleType::uint8, SampleType::int16, SampleType::float32,
                                         SampleType::float64}[std::size_t(round % 4)];
            const Block samples = random_samples(random, random_box(random, {40, 7, 7}), type);
            const Volume volume = volume_of(samples, random_bricks(random));
            const Index3 radius = random_steps(random, 2);
            check(samples, volume, radius);
        }
    });
}

} // namespace voxflow::test

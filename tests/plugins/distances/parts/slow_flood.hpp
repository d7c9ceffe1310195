#pragma once

#include "support/support.hpp"

#include <voxflow/table/parts.hpp>

#include <array>
#include <cmath>
#include <queue>
#include <tuple>
#include <vector>

namespace voxflow::test {

/// Holds a number for each voxel of a box.
struct Numbers {
    Box box;
    std::vector<double> values;

    Numbers(const Box& bounds, const std::function<double(Index3)>& value) : box(bounds) {
        for_each_voxel(box, [&](Index3 voxel) { values.push_back(value(voxel)); });
    }
    explicit Numbers(const Block& block) : Numbers(block.box(), [&](Index3 voxel) { return block.at(voxel); }) {}

    double& operator[](Index3 voxel) { return values[std::size_t(position_in(box, voxel))]; }
    double operator[](Index3 voxel) const { return values[std::size_t(position_in(box, voxel))]; }
};

/// Calls `visit` for the neighbours of a voxel within a box, in z, y, x order.
template <class Visit>
void for_each_neighbour(Index3 voxel, const Box& box, Visit&& visit) {
    for (const Index3 step : {Index3{0, 0, -1}, {0, -1, 0}, {-1, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}})
        if (box.contains(voxel + step)) visit(voxel + step);
}

/// Floods with one queue, which is ordered by the water's level, the steps since it last rose, and the voxel's
/// position. A voxel takes the label of the first neighbour to leave the queue. NaN is a wall.
inline Numbers slow_flood(const Numbers& heights, const Numbers& markers) {
    const Box& box = heights.box;
    Numbers labels(box, [](Index3) { return 0; });
    using Arrival = std::tuple<double, int, int, int, int>;
    std::priority_queue<Arrival, std::vector<Arrival>, std::greater<>> queue;
    const auto enter = [&](Index3 voxel, double label, double level, int steps) {
        if (labels[voxel] != 0 || label == 0 || std::isnan(heights[voxel])) return;
        labels[voxel] = label;
        queue.emplace(std::max(level, heights[voxel]), heights[voxel] > level ? 0 : steps, voxel.z, voxel.y, voxel.x);
    };
    for_each_voxel(box, [&](Index3 voxel) { enter(voxel, markers[voxel], heights[voxel], 0); });
    while (!queue.empty()) {
        const Arrival first = queue.top();
        queue.pop();
        const Index3 voxel{std::get<4>(first), std::get<3>(first), std::get<2>(first)};
        for_each_neighbour(
            voxel, box, [&](Index3 near) { enter(near, labels[voxel], std::get<0>(first), std::get<1>(first) + 1); });
    }
    return labels;
}

/// Returns a box about the origin, where eight pieces of a field meet. Some rounds make it long or flat.
inline Box box_of_round(Random& random, int round) {
    const Index3 half = std::array<Index3, 6>{
        {{12, 12, 12}, {150, 5, 3}, {4, 80, 4}, {3, 4, 80}, {50, 50, 0}, {2, 2, 2}}}[std::size_t(round % 6)];
    const auto corner = [&] {
        return Index3{between(random, half.x / 2, half.x), between(random, half.y / 2, half.y),
                      between(random, half.z / 2, half.z)};
    };
    return {-corner(), corner()};
}

/// Returns a smooth landscape with heights between -1 and 1.
inline Numbers rolling_hills(Random& random, const Box& box) {
    std::array<Vec3, 5> waves;
    const double frequency = 0.2 + 0.6 * random.uniform();
    for (Vec3& wave : waves) wave = random_vector(random) * frequency;
    return {box, [&](Index3 voxel) {
                double sum = 0;
                for (const Vec3& wave : waves) sum += std::sin(dot(wave, to_vec3(voxel)) + 100 * wave.x);
                return sum / double(waves.size());
            }};
}

} // namespace voxflow::test

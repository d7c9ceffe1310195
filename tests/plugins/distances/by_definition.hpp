#pragma once

#include "distances/faces.hpp"
#include "distances/metric.hpp"
#include "support/support.hpp"

#include <limits>

/// These functions compute what the operators are defined to give, slowly.
namespace voxflow::test {

using plugins::distances::Face;
using plugins::distances::Faces;
using plugins::distances::Metric;

constexpr double infinitely_far = std::numeric_limits<double>::infinity();

/// The weights of these need 16, 32 and 64 bits in turn. The last is mirrored and turned.
inline Affine uneven_map(int round) {
    const std::array maps{Affine{}, Affine::scaled({0.5, 0.75, 2}), Affine::scaled({1, 0.70312, 31.1719}),
                          Affine{{{{0.6, 0.8, 0}, {1.6, -1.2, 0}, {0, 0, 1}}}, {5, 6, 7}}};
    return maps[std::size_t(round) % maps.size()];
}

/// Returns a mask that is on but for some balls, or off but for them.
inline Block random_balls(Random& random, const Box& box, int count, int largest, bool are_on) {
    Block mask = Block::filled(box, SampleType::bit, are_on ? 0 : 1).dense();
    for (int ball = 0; ball < count; ++ball) {
        Index3 centre;
        for (int axis = 0; axis < 3; ++axis) centre[axis] = between(random, box.min[axis], box.max[axis]);
        const double radius = 0.5 + random.uniform() * largest;
        for_each_voxel(Box{centre, centre}.grown(largest + 1) & box, [&](Index3 voxel) {
            if (length(to_vec3(voxel - centre)) < radius) mask.fill({voxel, voxel}, are_on ? 1 : 0);
        });
    }
    return mask;
}

inline double& sample_of(Block& block, Index3 voxel) {
    return block.writable_row<double>(voxel.y, voxel.z)[std::size_t(voxel.x - block.box().min.x)];
}

/// Tries each voxel of a line for each other one, along each axis in turn.
inline Block squares_by_definition(const Block& mask, const Metric& metric, bool border) {
    const Box box = mask.box();
    Block squares =
        block_of(box, SampleType::float64, [&](Index3 voxel) { return mask.at(voxel) != 0 ? infinitely_far : 0; });
    for (int axis = 0; axis < 3; ++axis) {
        const auto cost = [&](int steps) { return double(metric.weights[axis]) * steps * steps; };
        Block before = squares.dense();
        squares = block_of(box, SampleType::float64, [&](Index3 voxel) {
            double least = infinitely_far;
            if (border && box.size()[axis] > 1)
                least = cost(1 + std::min(voxel[axis] - box.min[axis], box.max[axis] - voxel[axis]));
            Index3 first = voxel, step;
            first[axis] = box.min[axis];
            step[axis] = 1;
            const double* line = &sample_of(before, first);
            const int stride = step.x + box.size().x * (step.y + box.size().y * step.z),
                      own = voxel[axis] - first[axis];
            const auto weight = double(metric.weights[axis]);
            for (int other = 0, count = box.size()[axis]; other < count; ++other)
                least = std::min(least, line[std::ptrdiff_t{other} * stride] + weight * (other - own) * (other - own));
            return least;
        });
    }
    return squares;
}

/// Raises each voxel to what a neighbour offers, until none rises.
inline Block inflow_by_definition(const Block& widths, const Faces& faces) {
    const Box box = widths.box();
    Block reached = Block::filled(box, SampleType::float64, 0).dense();
    std::vector<Index3> risen;
    const auto offer = [&](Index3 voxel, double width) {
        if (!box.contains(voxel) || std::min(width, widths.at(voxel)) <= sample_of(reached, voxel)) return;
        sample_of(reached, voxel) = std::min(width, widths.at(voxel));
        risen.push_back(voxel);
    };
    for (const Face& face : faces)
        for_each_voxel(face.layer_of(box), [&](Index3 voxel) { offer(voxel, infinitely_far); });
    while (!risen.empty())
        for (const Index3 voxel : std::exchange(risen, {}))
            for (const Face& side : plugins::distances::all_faces())
                offer(side.layer_beyond({voxel, voxel}).min, sample_of(reached, voxel));
    return reached;
}

/// Paints the ball of each voxel.
inline Block covers_by_definition(const Block& squares, const Metric& metric) {
    Block covers = Block::filled(squares.box(), SampleType::float64, 0).dense();
    for_each_voxel(squares.box(), [&](Index3 centre) {
        const auto square = std::int64_t(squares.at(centre));
        if (square == 0) return;
        const Index3 reach{metric.steps_to(square, 0), metric.steps_to(square, 1), metric.steps_to(square, 2)};
        const Box near = Box{centre, centre}.grown(reach) & squares.box();
        for_each_row(near, [&](int y, int z) {
            const std::int64_t spare = square - metric.squared({0, y - centre.y, z - centre.z});
            double* const row = &sample_of(covers, {centre.x, y, z});
            for (int x = near.min.x - centre.x; spare > 0 && x <= near.max.x - centre.x; ++x)
                if (metric.weights.x * x * x < spare) row[x] = std::max(row[x], double(square));
        });
    });
    return covers;
}

inline Faces random_faces(Random& random, const Box& box) {
    Faces faces;
    for (const Face& face : plugins::distances::all_faces())
        if (box.size()[face.axis] > 1 && random.uniform() < 0.4) faces.push_back(face);
    return faces;
}

/// Returns the lengths as the operators give them.
inline Block lengths_by_definition(const Block& squares, double unit) {
    return block_of(squares.box(), SampleType::float32,
                    [&](Index3 voxel) { return float(unit) * std::sqrt(float(squares.at(voxel))); });
}

} // namespace voxflow::test

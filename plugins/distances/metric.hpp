#pragma once

#include <voxflow/core/sample_type.hpp>
#include <voxflow/volume/lattice.hpp>

#include <cmath>
#include <cstdint>

namespace voxflow::plugins::distances {

/// Gives squared distances between voxels as whole numbers, so that they compare exactly and tie where they should.
struct Metric {
    /// No squared distance may be greater, so that a double holds each exactly.
    static constexpr std::int64_t greatest_square = std::int64_t{1} << 48;

    /// A step of n voxels along an axis has the squared length n² times that axis's weight.
    Vector3<std::int64_t> weights = {1, 1, 1};
    /// This is the length in world units whose square is 1.
    double unit = 1;

    /// Finds the least weights that give each spacing to within the rounding of a float32: 4, 9 and 64 for the spacings
    /// 0.5, 0.75 and 2. On a lattice that is turned against the world's axes, five decimals suffice. Throws for a
    /// sheared lattice.
    static Metric of(const Lattice& lattice);

    std::int64_t squared(Index3 step) const {
        return weights.x * step.x * step.x + weights.y * step.y * step.y + weights.z * step.z * step.z;
    }
    /// Returns the fewest voxels along an axis whose squared length is at least this.
    int steps_to(std::int64_t squared_distance, int axis) const;
    /// Turns a squared distance into a distance in world units.
    double length(std::uint64_t squared_distance) const { return unit * std::sqrt(double(squared_distance)); }
};

/// Returns the first of uint8, uint16, uint32 and uint64 that holds a number.
SampleType least_type_for(std::int64_t greatest);

} // namespace voxflow::plugins::distances

#pragma once

#include <voxflow/core/formula_function.hpp>
#include <voxflow/core/random.hpp>
#include <voxflow/core/vector.hpp>

#include <array>

namespace voxflow {

/// Describes one layer of gradient noise (Perlin, "Improving Noise", 2002). A hash takes the place of the permutation
/// table, so that the noise does not repeat. Place p lies at `p * frequency + offset` in the lattice of gradients.
struct PerlinLayer {
    double frequency = 1;
    float amplitude = 1;
    std::uint64_t key = 0;
    Vec3 offset = {};

    /// Returns the layer for a seed and an octave. The noise is zero at each gradient, so a random offset keeps the
    /// gradients off the voxels.
    static PerlinLayer of(std::int64_t seed, int octave, double frequency, float amplitude);

    /// Returns the gradient at a point of the lattice: one of the twelve vectors from a cube's centre to the middles of
    /// its edges.
    Vector3<float> gradient(std::int64_t x, std::int64_t y, std::int64_t z) const {
        const std::uint64_t hash =
            scrambled(scrambled(scrambled(key + std::uint64_t(z)) + std::uint64_t(y)) + std::uint64_t(x));
        // Two bits of the hash give two signs, and its upper half chooses the axis along which the gradient is zero.
        const auto first_sign = float(int(hash & 1) * 2 - 1), second_sign = float(int(hash & 2) - 1);
        const std::array<float, 5> ring{0, first_sign, second_sign, 0, first_sign};
        const std::size_t turn = (hash >> 32) * 3 >> 32;
        return {ring[turn], ring[turn + 1], ring[turn + 2]};
    }

    /// Writes the noise at any places to `values`. `places` holds one array for each axis. Places beyond 2^52 in the
    /// lattice of gradients give NaN.
    void sample(std::span<const double* const> places, std::span<double> values) const;
};

/// Returns `noise(x, y, z)` for a formula. Its values lie in about ±1, and its features are one unit wide.
FormulaFunction noise_function(std::int64_t seed);

} // namespace voxflow

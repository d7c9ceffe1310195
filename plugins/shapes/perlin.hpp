#pragma once

#include <voxflow/volume/block.hpp>

#include <array>

namespace voxflow::plugins::shapes {

/// Describes one layer of gradient noise (Perlin, "Improving Noise", 2002). A hash takes the place of the permutation
/// table, so that the noise does not repeat. Voxel i lies at `i * frequency + offset` in the lattice of gradients.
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
    Vector3<float> gradient(std::int64_t x, std::int64_t y, std::int64_t z) const;

    /// Writes the noise at any places in the lattice of gradients to `values`. `places` holds one array for each axis.
    /// Places beyond 2^52 give NaN.
    void sample(std::span<const double* const> places, std::span<double> values) const;

    /// Adds the layer to a dense block of float32. A voxel's value does not depend on the block that it is in.
    void add_to(Block& block) const;
};

} // namespace voxflow::plugins::shapes

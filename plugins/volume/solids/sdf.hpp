#pragma once

#include <voxflow/volume/block.hpp>
#include <voxflow/volume/lattice.hpp>

#include <bit>

// `sdf_of` and `redistanced` share what is here. Both make signed distance fields of float32, in world units. The
// distances are cut off at the width of a band, and that width is the background of the field.

namespace voxflow::plugins::volume {

/// Distances are worked out for one cell of this tiling at a time.
constexpr Tiling cells{Index3::all(32)};

/// Returns a block of float32 that holds `-distance` where the mask is on, and `distance` elsewhere.
inline Block signed_by(const Block& mask, float distance) {
    Block result(mask.box(), SampleType::float32);
    const int width = mask.box().size().x;
    for_each_row(mask.box(), [&](int y, int z) {
        const Word* bits = mask.bits(y, z);
        float* target = result.writable_row<float>(y, z).data();
        // Each turn fills one run of equal bits, as far as the end of its word.
        for (int x = 0; x < width;) {
            const bool on = bit_at(bits, x);
            const Word differing = (on ? ~bits[x / word_bits] : bits[x / word_bits]) >> (x % word_bits);
            const int count = std::min({std::countr_zero(differing), word_bits - x % word_bits, width - x});
            std::fill_n(target + x, count, on ? -distance : distance);
            x += count;
        }
    });
    return result;
}

/// Returns the length of the longest step from a voxel to the next.
inline double voxel_size_of(const Affine& map) {
    return std::max({length(map.axes[0]), length(map.axes[1]), length(map.axes[2])});
}

} // namespace voxflow::plugins::volume

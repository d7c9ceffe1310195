#pragma once

#include <voxflow/volume/volume.hpp>

#include <bit>

// `sdf_of`, `thickened` and `redistanced` share what is here. All make signed distance fields of float32, in world
// units. The distances are cut off at the width of a band, and that width is the background of the field.

namespace voxflow::plugins::volume {

/// An sdf has a band of this many voxels unless another is asked for.
constexpr double usual_band_voxels = 3;

/// Distances are worked out for one cell of this tiling at a time.
constexpr Tiling cells{Index3::all(32)};

/// Tells whether one sample is on in `as_mask`.
inline bool is_inside(double sample, Kind kind) { return kind == Kind::sdf ? sample < 0 : std::abs(sample) > 0; }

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

/// Does the same for a sparse block, which must not be whole.
inline SparseBlock signed_by(const SparseBlock& mask, float distance) {
    SparseBlock result(mask.box(), SampleType::float32, distance);
    for_each_voxel(mask.cells(), [&](Index3 cell) {
        const auto* rows = mask.leaf<std::uint8_t>(cell);
        if (rows == nullptr) {
            if (mask.value_of(cell) != 0) result.fill_leaf(cell, -distance);
            return;
        }
        std::array<float, SparseBlock::leaf_voxels> samples;
        for (std::size_t row = 0; row < samples.size() / SparseBlock::side; ++row)
            for (std::size_t x = 0; x < SparseBlock::side; ++x)
                samples[row * SparseBlock::side + x] = (rows[row] & 1 << x) != 0 ? -distance : distance;
        result.set_leaf(cell, samples.data());
    });
    return result;
}

/// Returns 1 for each axis along which bounds have a border, and 0 for one that is one voxel long and so has none.
inline Index3 bordered_axes(const Box& bounds) {
    const auto has_border = [&](int axis) { return bounds.size()[axis] == 1 ? 0 : 1; };
    return {has_border(0), has_border(1), has_border(2)};
}

/// Returns the length of the longest step from a voxel to the next. A band is counted in these. An image has no step
/// across it, so its thickness does not count.
inline double voxel_size_of(const Lattice& lattice) {
    const Index3 counts = lattice.bounds.count() == 1 ? Index3::all(1) : bordered_axes(lattice.bounds);
    const auto& axes = lattice.map.axes;
    return std::max({counts.x * length(axes[0]), counts.y * length(axes[1]), counts.z * length(axes[2])});
}

/// Returns up to what distance interpolation between an sdf's voxels is true. Further out it takes in voxels that the
/// band or the bounds have cut off.
inline double interpolated_band(const Volume& sdf) {
    return std::max(sdf.background() - voxel_size_of(sdf.lattice()), sdf.background() / 2);
}

} // namespace voxflow::plugins::volume

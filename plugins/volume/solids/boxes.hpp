#pragma once

#include <voxflow/volume/sparse_block.hpp>

#include <array>

namespace voxflow::plugins::volume {

/// Rounds down, without the library call that `std::floor` costs on a plain x86-64.
inline int rounded_down(double value) {
    const int whole = int(value);
    return whole - (whole > value ? 1 : 0);
}

inline Vec3 centre_of(const Box& box) { return (to_vec3(box.min) + to_vec3(box.max)) / 2; }

inline int longest_axis(Vec3 size) { return size.x > size.y && size.x > size.z ? 0 : size.y > size.z ? 1 : 2; }

/// Cuts a box in the middle of its longest side.
inline std::array<Box, 2> halves_of(const Box& box) { return box.halves(longest_axis(to_vec3(box.size()))); }

/// Returns a box, which must not be empty, grown to the sides of the leaves that it overlaps.
inline Box whole_leaves(const Box& box) { return SparseBlock::tiling.voxels_of(SparseBlock::tiling.cells_of(box)); }

/// Returns the voxels whose centres lie within an extent in index space.
inline Box voxels_in(const Extent& extent) {
    const auto down = [](Vec3 point) {
        return Index3{rounded_down(point.x), rounded_down(point.y), rounded_down(point.z)};
    };
    return {-down(-extent.min), down(extent.max)};
}

} // namespace voxflow::plugins::volume

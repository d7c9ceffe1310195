#pragma once

#include <voxflow/core/vector.hpp>

#include <array>
#include <cstdint>

namespace voxflow {

/// A box has the voxels from `min` to `max`, both included.
struct Box {
    Index3 min = Index3::all(0);
    Index3 max = Index3::all(-1);

    static constexpr Box of_size(Index3 size, Index3 first = {}) { return {first, first + size - Index3::all(1)}; }

    constexpr bool empty() const { return min.x > max.x || min.y > max.y || min.z > max.z; }
    constexpr Index3 size() const { return empty() ? Index3{} : max - min + Index3::all(1); }
    constexpr std::int64_t count() const { return std::int64_t{size().x} * size().y * size().z; }
    constexpr bool contains(Index3 voxel) const { return lowest(min, voxel) == min && highest(max, voxel) == max; }
    constexpr bool contains(const Box& other) const {
        return other.empty() || (contains(other.min) && contains(other.max));
    }
    constexpr Box grown(Index3 voxels) const { return {min - voxels, max + voxels}; }
    constexpr Box grown(int voxels) const { return grown(Index3::all(voxels)); }

    /// Cuts the box across an axis. The second part starts at index `start` on that axis.
    constexpr std::array<Box, 2> cut(int axis, int start) const {
        std::array parts{*this, *this};
        parts[0].max[axis] = start - 1;
        parts[1].min[axis] = start;
        return parts;
    }
    /// Cuts the box in the middle of an axis. If its size there is odd, the second half is the larger.
    constexpr std::array<Box, 2> halves(int axis) const { return cut(axis, min[axis] + size()[axis] / 2); }

    /// Returns the overlap of two boxes.
    friend constexpr Box operator&(const Box& a, const Box& b) { return {highest(a.min, b.min), lowest(a.max, b.max)}; }
    /// Returns the least box that holds both.
    friend constexpr Box operator|(const Box& a, const Box& b) {
        return a.empty() ? b : b.empty() ? a : Box{lowest(a.min, b.min), highest(a.max, b.max)};
    }
    friend constexpr bool operator==(const Box&, const Box&) = default;
};

/// Calls `visit(y, z)` for each row of voxels along x, in file order.
template <class Visit>
void for_each_row(const Box& box, Visit&& visit) {
    if (box.empty()) return;
    for (int z = box.min.z; z <= box.max.z; ++z)
        for (int y = box.min.y; y <= box.max.y; ++y) visit(y, z);
}

/// Calls `visit(index)` for each voxel, x fastest.
template <class Visit>
void for_each_voxel(const Box& box, Visit&& visit) {
    for_each_row(box, [&](int y, int z) {
        for (int x = box.min.x; x <= box.max.x; ++x) visit(Index3{x, y, z});
    });
}

/// Divides and rounds down, for negative indices too. The divisor must be positive.
constexpr int floor_divide(int value, int divisor) { return value / divisor - (value % divisor < 0 ? 1 : 0); }

/// Cuts space into equal cells, of which one starts at index zero.
struct Tiling {
    Index3 shape;

    constexpr Index3 cell_of(Index3 voxel) const {
        return {floor_divide(voxel.x, shape.x), floor_divide(voxel.y, shape.y), floor_divide(voxel.z, shape.z)};
    }
    constexpr Box cells_of(const Box& voxels) const {
        return voxels.empty() ? Box{} : Box{cell_of(voxels.min), cell_of(voxels.max)};
    }
    constexpr Box voxels_of(Index3 cell) const {
        return Box::of_size(shape, {cell.x * shape.x, cell.y * shape.y, cell.z * shape.z});
    }
    constexpr Box voxels_of(const Box& cells) const { return voxels_of(cells.min) | voxels_of(cells.max); }
};

} // namespace voxflow

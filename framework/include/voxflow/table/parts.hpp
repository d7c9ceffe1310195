#pragma once

#include <voxflow/table/table.hpp>
#include <voxflow/volume/lattice.hpp>

#include <algorithm>
#include <cstdint>
#include <functional>

/// Operators that cut a mask into parts measure, number and list them with these, and so all do it alike.
namespace voxflow {

/// Returns how many voxels of the bounds come before this one in z, y, x order.
constexpr std::int64_t position_in(const Box& bounds, Index3 voxel) {
    const Index3 offset = voxel - bounds.min;
    return (std::int64_t{offset.z} * bounds.size().y + offset.y) * bounds.size().x + offset.x;
}

/// Holds the measurements of some voxels.
struct PartTally {
    std::int64_t voxels = 0;
    /// This is the least `position_in` the bounds of any of them.
    std::int64_t first_voxel = INT64_MAX;
    Vec3 index_sum = {};
    Box box = {Index3::all(INT32_MAX), Index3::all(INT32_MIN)};

    /// Measures all voxels of a box, which must not be empty.
    static PartTally of_box(const Box& box, const Box& bounds) {
        return {box.count(), position_in(bounds, box.min),
                (to_vec3(box.min) + to_vec3(box.max)) * (double(box.count()) / 2), box};
    }

    void add(const PartTally& other) {
        voxels += other.voxels;
        first_voxel = std::min(first_voxel, other.first_voxel);
        index_sum += other.index_sum;
        box.min = lowest(box.min, other.box.min);
        box.max = highest(box.max, other.box.max);
    }
    /// Adds a line of voxels along x, whose first is at `position` in the bounds.
    void add_run(Index3 first, int length, std::int64_t position) {
        const Index3 last = first + Index3{length - 1, 0, 0};
        const Vec3 middle{(double(first.x) + last.x) / 2, double(first.y), double(first.z)};
        add({length, position, middle * double(length), {first, last}});
    }
};

/// Parts are numbered by falling size. Of two with the same size, the one whose first voxel comes earlier goes first.
inline bool comes_first(const PartTally& a, const PartTally& b) {
    return a.voxels != b.voxels ? a.voxels > b.voxels : a.first_voxel < b.first_voxel;
}

/// Returns a table with the label, size, centre and box of each of `count` parts. `part_in(row)` must be pure, like a
/// recipe. The labels count from 1.
Table table_of_parts(std::size_t count, const Lattice& lattice, std::function<PartTally(std::size_t row)> part_in);

} // namespace voxflow

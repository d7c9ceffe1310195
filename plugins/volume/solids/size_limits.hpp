#pragma once

#include "volume/solids/triangle.hpp"

#include <voxflow/core/error.hpp>
#include <voxflow/volume/box.hpp>

// A result is made only when it is read, so one that is far too large would fail after hours. These functions estimate
// its size beforehand, on the low side.
namespace voxflow::plugins::volume {

/// Returns the area of a triangle as seen along each axis.
inline Vec3 shadows_of(const Triangle& t) {
    const Vec3 area = cross(t[1] - t[0], t[2] - t[0]) / 2;
    return highest(area, -area);
}

/// Returns the sums of the shadows of some triangles.
template <class Triangles>
Vec3 shadows_of_all(const Triangles& triangles) {
    Vec3 sum;
    for (std::size_t index = 0; index < triangles.size(); ++index) sum += shadows_of(triangles[index]);
    return sum;
}

/// Returns about how many bricks a surface with these shadows passes through.
double bricks_on_surface(Vec3 shadows, Index3 brick_shape);

/// Throws if a volume with so many bricks that are not tiles would be past the limit of a plan, or of the memory.
void require_room_for_bricks(double bricks);

/// Runs a check of sizes, and adds a remedy to any error that it throws.
template <class Check>
auto with_remedy(std::string_view remedy, const Check& check) {
    try {
        return check();
    } catch (const Error& error) {
        throw Error("{}; {}", error.what(), remedy);
    }
}

/// This is the remedy where a mesh has too many voxels.
constexpr std::string_view coarser_voxels = "use a larger voxel_size or a lower resolution";

} // namespace voxflow::plugins::volume

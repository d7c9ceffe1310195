#pragma once

#include <voxflow/core/vector.hpp>

#include <array>

namespace voxflow {

/// Maps a voxel's index to the world position of its centre. The map may be oblique or mirrored.
struct Affine {
    /// Each of these is the step from one voxel to the next along an index axis.
    std::array<Vec3, 3> axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    Vec3 origin; ///< This is the centre of voxel (0, 0, 0).

    static Affine scaled(Vec3 spacing, Vec3 origin = {}) {
        return {{{{spacing.x, 0, 0}, {0, spacing.y, 0}, {0, 0, spacing.z}}}, origin};
    }

    Vec3 to_world(Vec3 index) const { return origin + axes[0] * index.x + axes[1] * index.y + axes[2] * index.z; }
    Vec3 to_index(Vec3 world) const;
    /// Turns a gradient along the index axes into one along the world's.
    Vec3 gradient_to_world(Vec3 gradient) const;
    /// The determinant is negative for a mirrored map.
    double determinant() const { return dot(axes[0], cross(axes[1], axes[2])); }
    double voxel_volume() const { return std::abs(determinant()); }

    friend bool operator==(const Affine&, const Affine&) = default;
};

} // namespace voxflow

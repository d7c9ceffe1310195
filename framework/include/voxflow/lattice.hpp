#pragma once

#include <voxflow/box.hpp>

#include <array>

namespace voxflow {

/// An affine map from a voxel's index to the world position of its centre. It may be oblique or mirrored.
struct Affine {
    std::array<Vec3, 3> axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}; ///< one step along each index axis
    Vec3 origin;                                                 ///< the centre of voxel (0, 0, 0)

    static Affine scaled(Vec3 spacing, Vec3 origin = {}) {
        return {{{{spacing.x, 0, 0}, {0, spacing.y, 0}, {0, 0, spacing.z}}}, origin};
    }

    Vec3 to_world(Vec3 index) const { return origin + axes[0] * index.x + axes[1] * index.y + axes[2] * index.z; }
    Vec3 to_index(Vec3 world) const;
    /// Turns a gradient along the index axes into one along the world's.
    Vec3 gradient_to_world(Vec3 gradient) const;
    /// Negative for a mirrored map.
    double determinant() const { return dot(axes[0], cross(axes[1], axes[2])); }
    double voxel_volume() const { return std::abs(determinant()); }

    friend bool operator==(const Affine&, const Affine&) = default;
};

/// What the world's axes mean for a patient, where a file has said so.
enum class Space { none, lps, ras };

/// Where a volume's voxels are.
struct Lattice {
    static constexpr int max_index = 1 << 30;
    static constexpr int max_size = 1 << 24;
    static constexpr double max_voxels = 0x1p62;

    Box bounds;
    Affine map = {};
    Space space = Space::none;

    /// Throws for bounds past the limits above, and for a map that is flat or not finite.
    void validate() const;
};

/// Bounds from numbers that a file or a user gave. Throws past the limits of a lattice.
Box checked_bounds(Vec3 size, Vec3 first = {});

} // namespace voxflow

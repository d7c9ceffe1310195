#pragma once

#include <voxflow/core/affine.hpp>
#include <voxflow/volume/box.hpp>

namespace voxflow {

/// Says what the world's axes mean for a patient, where a file has said so.
enum class Space { none, lps, ras };

/// Says which voxels a volume has, and where they are in the world.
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

/// Makes bounds from numbers that a file or a user gave. Throws if they are past the limits of a lattice.
Box checked_bounds(Vec3 size, Vec3 first = {});

} // namespace voxflow

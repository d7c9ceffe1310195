#pragma once

#include "level_sets/cells.hpp"

namespace voxflow::plugins::level_sets {

/// Says where the surface of a volume lies. NaN, and all beyond the bounds, is outside.
struct Isosurface {
    double level = 0;
    /// Says which side of the level is inside. A sample that equals the level is above it.
    bool inside_is_above = false;
};

/// Holds a leaf of a field that is negative inside the surface. The field is finite, and linear in the samples.
struct CrossedLeaf {
    Index3 cell;
    /// These are in OpenVDB's order, with z fastest.
    std::vector<float> values;
};

/// Returns the leaves that have both sides of the surface within two voxels of them. Towards NaN and towards the
/// outside of the bounds, their values change sign half way from one voxel to the next.
std::vector<CrossedLeaf> crossed_leaves(const Volume& volume, const Isosurface& surface);

/// Sorts leaves into groups, such that leaves that touch are in one group and leaves that are far apart are not.
std::vector<std::vector<CrossedLeaf>> groups_of(std::vector<CrossedLeaf> leaves);

} // namespace voxflow::plugins::level_sets

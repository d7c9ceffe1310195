#pragma once

#include <voxflow/core/vector.hpp>

#include <array>

namespace voxflow::plugins::volume {

/// The corners of a triangle are given in the index space of a lattice, where voxel centres have whole coordinates.
using Triangle = std::array<Vec3, 3>;

inline Extent extent_of(const Triangle& triangle) {
    const auto& [a, b, c] = triangle;
    return {lowest(a, lowest(b, c)), highest(a, highest(b, c))};
}

} // namespace voxflow::plugins::volume

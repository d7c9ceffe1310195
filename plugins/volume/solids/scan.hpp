#pragma once

#include <voxflow/volume/box.hpp>

#include <array>
#include <vector>

namespace voxflow::plugins::volume {

/// In the index space of a lattice, where voxel centres have whole coordinates.
using Triangle = std::array<Vec3, 3>;

/// Where the winding number changes along a row of voxels.
struct Crossing {
    int x;             ///< the first voxel beyond the surface
    std::uint16_t row; ///< counted within a box, y fastest
    std::int16_t step; ///< what the winding number gains
};

/// Appends the crossings of the rows of a box, whatever their x, with a triangle. They are exact: a centre counts as
/// moved by (ε, ε², ε³), so it is on no surface, and a row meets each sheet of a closed surface once.
void scan_triangle(const Triangle& triangle, const Box& rows, std::vector<Crossing>& crossings);

} // namespace voxflow::plugins::volume

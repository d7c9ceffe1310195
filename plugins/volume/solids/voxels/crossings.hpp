#pragma once

#include "volume/solids/triangle.hpp"

#include <voxflow/volume/box.hpp>

#include <vector>

namespace voxflow::plugins::volume {

/// A crossing is a place where a row of voxels passes through a surface, so that the winding number changes.
struct Crossing {
    /// This is the first voxel beyond the surface.
    int x;
    /// The rows of a box are numbered with y fastest.
    std::uint16_t row;
    /// The winding number gains this much.
    std::int16_t step;
};

/// Appends the crossings of the rows of a box with a triangle, whatever their x. They are exact. A voxel's centre
/// counts as moved by (ε, ε², ε³), so it is on no surface, and a row meets each sheet of a closed surface once.
void append_crossings(const Triangle& triangle, const Box& rows, std::vector<Crossing>& crossings);

} // namespace voxflow::plugins::volume

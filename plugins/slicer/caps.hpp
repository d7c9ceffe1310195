#pragma once

#include "rings.hpp"
#include "slice.hpp"

namespace voxflow::slicer {

using Triangle = std::array<VertexIndex, 3>;

/// Triangles whose outline is the rings. `fan` and `zigzag` serve the convex rings that have no hole.
std::vector<Triangle> cap_triangles(const Cut& cut, const Rings& rings, Cap style);

} // namespace voxflow::slicer

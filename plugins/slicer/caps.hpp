#pragma once

#include "slicer/rings.hpp"
#include "slicer/slice.hpp"

namespace voxflow::plugins::slicer {

using Triangle = std::array<VertexIndex, 3>;

/// Triangles whose outline is the rings. `fan` and `zigzag` serve the convex rings that have no hole.
std::vector<Triangle> cap_triangles(const Cut& cut, const Rings& rings, Cap style);

} // namespace voxflow::plugins::slicer

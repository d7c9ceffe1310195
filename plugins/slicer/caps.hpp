#pragma once

#include "slicer/rings.hpp"
#include "slicer/slice.hpp"

namespace voxflow::plugins::slicer {

using Triangle = std::array<VertexIndex, 3>;

/// Returns triangles whose outline is the rings. The styles `fan` and `zigzag` apply only to convex rings without
/// holes.
std::vector<Triangle> cap_triangles(const Cut& cut, const Rings& rings, Cap style);

} // namespace voxflow::plugins::slicer

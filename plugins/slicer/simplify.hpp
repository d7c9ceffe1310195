#pragma once

#include "slicer/rings.hpp"

namespace voxflow::plugins::slicer {

/// Drops the points that shape neither the cap nor the wall, both from the rings and from the half's polygons.
void simplify(const Cut& cut, Cut::Half& half, Rings& rings);

} // namespace voxflow::plugins::slicer

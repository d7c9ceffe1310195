#pragma once

#include <voxflow/volume/volume.hpp>

namespace voxflow::plugins::volume {

enum class Combination { join, intersection, difference };

/// Combines two solids. The result has the map and the bounds of `a`, and for a join those bounds grow to cover `b`.
/// Two sdfs give an sdf with the narrower of the bands that they have on that map, and any other pair counts as two
/// masks. All that lies beyond a volume's bounds counts as outside its solid.
Volume combine(const Volume& a, const Volume& b, Combination mode);

} // namespace voxflow::plugins::volume

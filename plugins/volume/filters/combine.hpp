#pragma once

#include <voxflow/volume/volume.hpp>

namespace voxflow::plugins::volume {

enum class Combination { join, intersection, difference };

/// Two sdfs give an sdf with the narrower band, and anything else counts as two masks. The result has a's map and a's
/// bounds, which for a join grow to cover b. Beyond its bounds a volume is outside.
Volume combine(const Volume& a, const Volume& b, Combination mode);

} // namespace voxflow::plugins::volume

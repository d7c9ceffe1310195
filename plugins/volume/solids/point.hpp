#pragma once

#include <voxflow/core/vector.hpp>

namespace voxflow::plugins::volume {

/// A point holds floats, of which twice as many fit in a SIMD vector. It counts from a nearby origin to stay accurate.
using Point = Vector3<float>;

inline Point to_point(Vec3 vector) { return {float(vector.x), float(vector.y), float(vector.z)}; }

} // namespace voxflow::plugins::volume

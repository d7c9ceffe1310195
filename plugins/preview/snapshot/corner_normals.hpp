#pragma once

#include "preview/scene/scene.hpp"

namespace voxflow::plugins::preview {

using Float3 = Vector3<float>;

inline Float3 to_floats(Vec3 vector) { return {float(vector.x), float(vector.y), float(vector.z)}; }
inline Vec3 to_doubles(Float3 vector) { return {vector.x, vector.y, vector.z}; }

/// A unit normal to shade each corner with: the figure's own, or else the mean by area of the triangles round the
/// vertex that meet the corner's at less than 50 degrees. It is zero where there is no area.
std::vector<Float3> corner_normals(const Figure& figure);

} // namespace voxflow::plugins::preview

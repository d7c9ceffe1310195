#pragma once

#include "preview/scene/figure.hpp"

namespace voxflow::plugins::preview {

using Float3 = Vector3<float>;

inline Float3 to_floats(Vec3 vector) { return {float(vector.x), float(vector.y), float(vector.z)}; }
inline Vec3 to_doubles(Float3 vector) { return {vector.x, vector.y, vector.z}; }

/// Returns a unit normal to shade each corner with. It is the figure's own if it has normals. Otherwise it is the mean,
/// weighted by area, of the triangles round the vertex that meet the corner's triangle at less than 50 degrees. It is
/// zero where there is no area.
std::vector<Float3> corner_normals(const Figure& figure);

} // namespace voxflow::plugins::preview

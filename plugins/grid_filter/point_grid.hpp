#pragma once

#include <voxflow/mesh/mesh.hpp>

namespace voxflow::plugins::grid_filter {

/// Returns a grid of points that is centred in the box, with floor(extent / spacing) + 1 rows along each axis and x
/// running fastest. The points are made on demand.
Mesh point_grid(const Extent& box, Vec3 spacing);

} // namespace voxflow::plugins::grid_filter

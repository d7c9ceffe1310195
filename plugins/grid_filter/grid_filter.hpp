#pragma once

#include <voxflow/geometry/inside_test.hpp>
#include <voxflow/mesh/mesh.hpp>

namespace voxflow::plugins::grid_filter {

/// floor(extent / spacing) + 1 rows of points along each axis, centred in the box, x fastest. They are made on demand.
Mesh point_grid(const Extent& box, Vec3 spacing);

enum class Method {
    exact,  ///< by the winding number
    normal, ///< by the side of the nearest face, which can be wrong near sharp edges
};

struct FilterOptions {
    bool keep_inside = true;
    double margin = 0; ///< the least distance from the surface, in world units
    Method method = Method::exact;
};

/// The vertices on the wanted side, in order, as a point cloud with their attributes and groups.
MeshData filter_inside(const Mesh& points, const InsideTest& solid, const FilterOptions& options);

} // namespace voxflow::plugins::grid_filter

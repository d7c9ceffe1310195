#pragma once

#include <voxflow/geometry/inside_test.hpp>
#include <voxflow/mesh/mesh.hpp>

namespace voxflow::plugins::grid_filter {

enum class Method {
    exact,  ///< The winding number decides.
    normal, ///< The side of the nearest face decides, which can be wrong near sharp edges.
};

struct FilterOptions {
    bool keep_inside = true;
    double margin = 0; ///< A kept point is at least this far from the surface, in world units.
    Method method = Method::exact;
};

/// Returns the vertices on the wanted side, in their order, as a point cloud with their attributes and groups.
MeshData filter_inside(const Mesh& points, const InsideTest& solid, const FilterOptions& options);

} // namespace voxflow::plugins::grid_filter

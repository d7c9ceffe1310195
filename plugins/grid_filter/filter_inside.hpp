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
    std::string group = {}; ///< Unless this is empty, all kept points are in the group of this name.
};

/// Holds a mesh together with its inside test.
struct Solid {
    explicit Solid(Mesh source) : mesh(std::move(source)), test(mesh.whole()) {}

    Mesh mesh;
    InsideTest test;
};

/// Returns the vertices on the wanted side, in their order, as a chunked point cloud with their attributes and groups.
/// The points wait in a `Store`, so there may be more than the memory holds.
Mesh filter_inside(const Mesh& points, const std::shared_ptr<const Solid>& solid, const FilterOptions& options);

} // namespace voxflow::plugins::grid_filter

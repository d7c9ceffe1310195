#pragma once

#include "support/support.hpp"
#include "volume/solids/voxels/solid.hpp"

#include <voxflow/geometry/triangle_tree.hpp>

namespace voxflow::test {

/// Returns the solid of a mesh, with this many voxels along the diagonal of its bounding box.
inline std::shared_ptr<const plugins::volume::Solid> solid_of(const MeshData& mesh, double voxels) {
    return std::make_shared<const plugins::volume::Solid>(mesh, Mesh(mesh).extent().diagonal() / voxels);
}

inline double distance_to(const Triangles& triangles, Vec3 point) {
    return TriangleTree(triangles).nearest(point).value().distance;
}

} // namespace voxflow::test

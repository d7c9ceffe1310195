#pragma once

#include <voxflow/core/vector.hpp>

#include <span>
#include <vector>

namespace voxflow::plugins::bevel {

struct SurfacePoint {
    Vec3 position, normal;
};

/// A patch fills the corner where several profiles meet. It consists of rings of quads round a point or a polygon.
struct CornerPatch {
    std::vector<SurfacePoint> points; ///< The points of the rim come first, and then the new ones.
    std::vector<std::vector<std::size_t>> faces;
};

/// Returns the patch within a rim, which runs counter-clockwise and has `segments` points for each profile. If the rim
/// lies on a sphere or a cylinder and has its normals, so does the patch.
CornerPatch corner_patch(std::vector<SurfacePoint> rim, std::size_t segments);

} // namespace voxflow::plugins::bevel

#pragma once

#include <voxflow/core/vector.hpp>

#include <span>
#include <vector>

namespace voxflow::plugins::bevel {

struct SurfacePoint {
    Vec3 position, normal;
};

/// The grid that fills a corner where several profiles meet: rings of quads round a point or a polygon.
struct CornerPatch {
    std::vector<SurfacePoint> points; ///< the rim, and then the new ones
    std::vector<std::vector<std::size_t>> faces;
};

/// `rim` runs counter-clockwise, with `segments` points for each profile. If it lies on a sphere or a cylinder whose
/// normals it has, so does the patch.
CornerPatch corner_patch(std::vector<SurfacePoint> rim, std::size_t segments);

} // namespace voxflow::plugins::bevel

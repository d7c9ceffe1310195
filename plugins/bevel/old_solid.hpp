#pragma once

#include "bevel/corner_patch.hpp"
#include "bevel/creases.hpp"

#include <voxflow/geometry/inside_test.hpp>

namespace voxflow::plugins::bevel {

/// Keeps new points where they belong in the solid that is being bevelled. A bevel is laid out from the faces at each
/// hub as if they had no end, so it can stand out where they are small beside the offset. Most points are plainly in
/// place, and the solid is searched only for the others.
class OldSolid {
public:
    /// The creases must outlive this object.
    explicit OldSolid(const Creases& creases);

    /// Returns the nearest point of the surface, or the point itself if it lies there but for rounding.
    Vec3 on_surface(Vec3 point);
    /// Returns whether a bevel only takes material away at a hub.
    bool is_convex(const Hub& hub) const;
    /// Moves those of a convex hub's points that are outside the solid to its surface.
    void keep_inside(const Hub& hub, std::span<SurfacePoint> points);

private:
    double clearance_at(std::size_t corner) const;

    const Creases& creases_;
    double outward_; ///< This is -1 for a mesh that is inside out, and 1 for any other.
    double rounding_;
    std::optional<Triangles> triangles_;
    std::optional<TriangleTree> tree_;
    std::optional<InsideTest> inside_;
};

} // namespace voxflow::plugins::bevel

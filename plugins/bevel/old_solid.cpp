#include "bevel/old_solid.hpp"

namespace voxflow::plugins::bevel {

OldSolid::OldSolid(const Creases& creases)
    : creases_(creases), outward_(is_inside_out(creases.mesh) ? -1 : 1),
      rounding_(1e-4 * plane_tolerance(creases.mesh)) {}

Vec3 OldSolid::on_surface(Vec3 point) {
    if (!tree_) tree_.emplace(triangles_.emplace(creases_.mesh));
    const auto hit = tree_->nearest(point);
    return hit && hit->distance > rounding_ ? hit->point : point;
}

bool OldSolid::is_convex(const Hub& hub) const {
    // A dent of less than this sine, about 2 degrees, can come from the rounding of a convex solid.
    constexpr double least_dent = 0.035;
    if (!hub.closed) return false;
    const HalfEdges& edges = creases_.edges;
    const std::size_t first = creases_.sectors[hub.first_sector].first;
    std::size_t side = first;
    do {
        const Vec3 turn = cross(creases_.normals[edges.face(side)], creases_.normals[edges.face(edges.opposite(side))]);
        if (dot(turn, normalized(creases_.along(side))) * outward_ < -least_dent) return false;
        side = creases_.turned(side);
    } while (side != first);
    return true;
}

/// Returns how far a corner is at least from the other sides of its face. That is not worked out for a large polygon.
double OldSolid::clearance_at(std::size_t corner) const {
    const HalfEdges& edges = creases_.edges;
    if (creases_.mesh.face(edges.face(corner)).size() > 16) return 0;
    double clearance = std::numeric_limits<double>::infinity();
    for (std::size_t side = edges.next(corner); edges.next(side) != corner; side = edges.next(side)) {
        const Vec3 offset = creases_.position(corner) - creases_.position(side);
        clearance = std::min(clearance, length(cross(normalized(creases_.along(side)), offset)));
    }
    return clearance;
}

void OldSolid::keep_inside(const Hub& hub, std::span<SurfacePoint> points) {
    // Within the clearance, the solid is just the cone of the hub's faces. A hub of very many faces is not worth this
    // shortcut.
    constexpr std::size_t most_planes = 32;
    std::vector<Vec3> normals;
    double clearance = std::numeric_limits<double>::infinity();
    const std::size_t first = creases_.sectors[hub.first_sector].first;
    for (std::size_t corner = first; normals.empty() || corner != first; corner = creases_.turned(corner)) {
        normals.push_back(creases_.normals[creases_.edges.face(corner)] * outward_);
        clearance = normals.size() > most_planes ? 0 : std::min(clearance, clearance_at(corner));
    }
    for (SurfacePoint& one : points) {
        Vec3& point = one.position;
        const Vec3 offset = point - creases_.position(first);
        const auto is_in_cone = [&] {
            return std::ranges::all_of(normals, [&](Vec3 normal) { return dot(offset, normal) <= rounding_; });
        };
        if (length(offset) <= clearance && is_in_cone()) continue;
        if (!inside_) inside_.emplace(creases_.mesh);
        if (inside_->watertight() ? !inside_->contains(point) : !is_in_cone()) point = on_surface(point);
    }
}

} // namespace voxflow::plugins::bevel

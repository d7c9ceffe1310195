#pragma once

#include <voxflow/geometry/topology.hpp>

namespace voxflow::plugins::bevel {

/// Returns how far a vertex may be from a plane and still lie in it. That allows for coordinates that were rounded to
/// floats, but stays a tiny part of the mesh's size.
double plane_tolerance(const MeshData& mesh);

/// Faces whose normals have a greater dot product than this point the same way.
constexpr double least_agreement = 0.9999;

/// Tells which way the surface points at each face. That is the face's own normal, unless the mesh has a *stray*: a
/// face that lies in the plane of its neighbours but points elsewhere, because it is folded over or too thin to have a
/// direction. Each face then takes the normal of its plane.
class Planes {
public:
    Planes(const MeshData& mesh, const HalfEdges& edges);

    std::vector<Vec3> normals; ///< Each face has one.

    bool is_stray(std::size_t face) const { return !strays_.empty() && strays_[face]; }
    /// Returns whether two faces lie in one plane and are joined within it. It knows only if the mesh has a stray.
    bool share_plane(std::size_t a, std::size_t b) const { return !plane_of_.empty() && plane_of_[a] == plane_of_[b]; }

private:
    bool lies_in(std::size_t face, std::size_t plane) const;
    bool may_have_strays() const;
    void grow(std::size_t seed);
    std::size_t best_plane(std::size_t face) const;
    void straighten_borders();
    void overrule_strays();

    const MeshData& mesh_;
    const HalfEdges& edges_;
    double tolerance_;
    std::vector<std::size_t> plane_of_; ///< Each face names the largest face of its plane.
    std::vector<bool> strays_;
};

} // namespace voxflow::plugins::bevel

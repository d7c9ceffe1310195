#pragma once

#include <voxflow/volume/volume.hpp>

namespace voxflow::plugins::level_sets {

struct Sphere {
    Vec3 centre;
    double radius = 0;
};

struct PackingOptions {
    std::size_t count = 1;
    /// This is in world units. By default it is the longest step from a voxel to the next.
    std::optional<double> min_radius = {};
};

/// Returns up to `count` balls within the solid of an sdf that do not overlap, largest first. Each is the largest that
/// still fits, to within a twentieth of its radius or half a voxel. There are fewer if no more of `min_radius` fit. In
/// an image they are discs in its plane. The sparse grid is held whole.
std::vector<Sphere> pack_spheres(const Volume& sdf, const PackingOptions& options);

} // namespace voxflow::plugins::level_sets

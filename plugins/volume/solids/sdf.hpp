#pragma once

#include "volume/solids/solid.hpp"

#include <voxflow/volume/volume.hpp>

/// Signed distance fields of float32, in world units, cut off at the width of a band, which is their background.
namespace voxflow::plugins::volume {

/// Distances are worked out for one of these at a time.
constexpr Tiling cells{Index3::all(32)};

/// The distance to the boundary of a solid. It is negative just where `voxelize` is on. Up to 6 voxels it is that to
/// the faces; a wider band goes on as in `redistanced`.
Volume sdf_of(const std::shared_ptr<const Solid>& solid, double band_voxels);

struct RedistanceOptions {
    double offset = 0; ///< moves the surface outwards
    double band = 3;
};

/// The distance to the surface of an sdf or a mask, less an offset. The surface is known by the points at which it
/// crosses the lattice's edges, as in marching cubes; where an sdf's own value agrees with them, it is kept.
/// The bounds grow to hold the band.
Volume redistanced(const Volume& volume, const RedistanceOptions& options);

/// -distance where the mask is on, and distance elsewhere.
Block signed_by(const Block& mask, float distance);

/// The longest step from a voxel to the next.
inline double voxel_size_of(const Affine& map) {
    return std::max({length(map.axes[0]), length(map.axes[1]), length(map.axes[2])});
}

} // namespace voxflow::plugins::volume

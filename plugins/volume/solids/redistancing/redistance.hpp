#pragma once

#include "volume/solids/redistancing/isosurface.hpp"

namespace voxflow::plugins::volume {

/// Both lengths are in world units.
struct RedistanceOptions {
    /// The surface moves outwards by this much, or inwards if it is negative.
    double offset = 0;
    /// Distances are cut off at this.
    double band = 3;
};

/// Returns the signed distance to the surface of an sdf or a mask, minus the offset. The surface is known by the points
/// at which it crosses the lattice's edges, as in marching cubes. Where an sdf's own value agrees with those points, it
/// is kept. The bounds grow to hold the band, except along an axis that is one voxel long. Throws if the result
/// would be too large.
Volume redistanced(const Volume& volume, const RedistanceOptions& options);

/// Does the same for an isosurface of any volume, with a band in world units. Near the surface, where the points lie
/// too far apart to tell the distance well, a `GradientSearch` does.
Volume sdf_of_isosurface(const Volume& volume, const Isosurface& surface, double band);

/// Returns the signed distance to the surface of an sdf, up to `band`, on another lattice. `resampled` is that sdf on
/// the other lattice. It gives the signs, and those distances that the sdf's own band has not cut off. With `grow`, the
/// bounds grow to hold the band.
Volume redistanced_on(const Volume& resampled, const Volume& sdf, double band, bool grow);

} // namespace voxflow::plugins::volume

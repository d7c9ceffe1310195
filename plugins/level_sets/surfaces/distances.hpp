#pragma once

#include "level_sets/surfaces/surface.hpp"

// These functions make signed distance fields of float32. Lengths are in world units, and nothing but the surface is
// computed until the result is read.
namespace voxflow::plugins::level_sets {

/// A level set has a band of this many voxels.
constexpr double band_voxels = 3;

/// Returns the band that a level set on a lattice has.
double usual_band(const Lattice& lattice);

/// Returns the least value of the voxels on the border of an sdf's bounds. It is negative if they cut the solid.
double least_on_border(const Volume& sdf);

/// Returns an sdf's values times `scale`, cut off at `band`. NaN is outside.
Volume rescaled(const Volume& sdf, double scale, double band);

/// Returns an sdf with the usual band, all of which is within its bounds. If the given sdf holds such a band, its
/// values are kept. Otherwise they are measured.
Volume with_usual_band(const Volume& given);

/// Returns the distance to `surface`, which is that of the field, up to `band`. The field changes sign at the same
/// places as before, and keeps those values that are distances already. The bounds grow to hold the band.
Volume measured(const Volume& field, const std::shared_ptr<const Surface>& surface, double band);

/// Does the same for the inside alone. Outside, the result is the band, and the bounds stay.
Volume measured_inside(const Volume& field, double band);

/// Returns the distance to a surface from another lattice. `signs` gives the lattice, and is negative inside.
Volume measured_on(const Volume& signs, const std::shared_ptr<const Surface>& surface, double band);

} // namespace voxflow::plugins::level_sets

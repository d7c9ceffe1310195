#pragma once

#include <voxflow/volume/resample.hpp>

namespace voxflow::plugins::volume {

/// Returns the band, in world units, that an sdf with a band has once it is on another lattice. That is three of the
/// new voxels, or fewer if it had fewer of its own. A band that was wider than three voxels does not shrink.
double band_on(const Lattice& lattice, const Volume& sdf);

struct SdfResampling {
    /// Distances are cut off at this, in world units.
    double band = 0;
    /// The bounds grow to hold the band.
    bool grow = true;
    Interpolation method = Interpolation::linear;
};

/// Returns an sdf that has a band on another lattice. Distances that its own band has cut off are measured afresh.
Volume sdf_on_lattice(const Volume& sdf, const Lattice& lattice, const SdfResampling& options);

/// Does what `on_lattice` does for any volume, but an sdf with a band gets the band of `band_on`, and bounds to hold
/// it.
Volume resampled(const Volume& volume, const Lattice& lattice, Interpolation method);

} // namespace voxflow::plugins::volume

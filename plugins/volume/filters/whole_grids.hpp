#pragma once

#include <voxflow/volume/volume.hpp>

/// These functions extend filters of plain samples to all that a grid has: the components of a vector, and the active
/// states that came with it.
namespace voxflow::plugins::volume {

using VolumeFilter = std::function<Volume(const Volume&)>;

/// Returns `result`, in which a voxel is active if an active voxel of `source` has a share in it. `blend` must make
/// weighted means as the result's were made, and take a staggered vector if the source is one.
///
/// The result stays as it is if the source does not state its active voxels, or if it is a mask or an sdf, whose active
/// voxels follow from their values.
Volume with_active_states(const Volume& result, const Volume& source, const VolumeFilter& blend);

/// Returns the voxels of a box, with their active states. Those beyond the bounds are inactive background.
Volume cropped(const Volume& volume, const Box& box);

/// Returns the first volume, with bounds that cover all the others if it is sparse.
Volume grown_over_others(const std::vector<Volume>& volumes);

enum class Resampling { nearest, linear, mean };

struct ResampleOptions {
    Resampling method = Resampling::linear;
    /// The bounds of an sdf may grow to hold its band.
    bool may_grow = true;
};

/// Returns a volume of any kind on another lattice. Labels take the nearest voxel whatever the method. An sdf with a
/// band is never averaged, which would move its surface, and gets a band that suits the lattice.
Volume resample(const Volume& volume, const Lattice& lattice, const ResampleOptions& options);

} // namespace voxflow::plugins::volume

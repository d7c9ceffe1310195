#pragma once

#include <voxflow/volume/volume.hpp>

namespace voxflow::plugins::volume {

struct Isosurface {
    double level = 0;
    /// As for `marching_cubes`, the inside is below the level, or else at or above it. NaN is outside.
    bool inside_is_below = false;
};

/// Returns a volume of kind sdf that is negative just inside an isosurface, and crosses zero where the samples cross
/// the level. Its values are not distances.
Volume levelled(const Volume& volume, const Isosurface& surface);

/// Measures how far voxels are from where a levelled volume crosses zero, more finely than the points on its edges can
/// tell. It looks for that place along the gradient, between trilinear samples.
class GradientSearch {
public:
    explicit GradientSearch(const Lattice& lattice);

    /// Returns how many voxels round its own a search reads.
    Index3 halo() const { return halo_; }

    /// Returns a voxel's distance to the surface, given that to the nearest point. The block is of float32, holds the
    /// halo, and is NaN beyond the bounds. Where the search finds nothing, the point's distance stands.
    double distance(const Block& samples, Index3 voxel, double to_point) const;

private:
    double voxel_;
    Index3 halo_;
    /// These turn a gradient along the index axes into a direction in index space, and that into one in the world.
    Affine raising_, steps_;
};

} // namespace voxflow::plugins::volume

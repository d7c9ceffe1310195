#pragma once

#include <voxflow/volume/volume.hpp>

// These functions let code that was written for a deep volume of cubic voxels serve any lattice. An axis that is one
// voxel long is *flat*. It has no border, and nothing moves or is measured along it.
namespace voxflow::plugins::level_sets {

/// Returns 0 for each flat axis and 1 for the others. A single voxel is a small solid, and has no flat axis.
Index3 deep_axes(const Box& bounds);

/// Returns the length of the longest step from a voxel to the next. A band is counted in these.
double voxel_size_of(const Lattice& lattice);

/// Returns three directions that are square to each other, one for each index axis. Those of the deep axes span the
/// same space as the axes themselves do.
std::array<Vec3, 3> square_directions(const Lattice& lattice);

/// Returns a map that puts the voxels at the same places, but whose flat axes are square to the others.
Affine upright_map(const Lattice& lattice);

/// Returns how many voxels along each axis a length can span, rounded up. That is 0 along a flat axis.
Vec3 voxels_along(const Lattice& lattice, double distance);

/// Returns a lattice of cubic voxels that covers the given one and has the same flat axes. That is the lattice itself
/// if its voxels are cubes. Otherwise their side is the shortest step, as far as that needs no more than about eight
/// times as many voxels.
Lattice cubic_lattice(const Lattice& lattice);

/// Returns the volume with its voxels repeated so many times to both sides along each flat axis.
Volume extruded(const Volume& volume, int voxels);

} // namespace voxflow::plugins::level_sets

#pragma once

#include <voxflow/volume/volume.hpp>

/// Volumes on other lattices. Nothing is computed until the result is read.
namespace voxflow {

enum class Interpolation { nearest, linear };

/// The same voxels within other bounds. Those that the volume lacks are `background`.
Volume rebounded(const Volume& volume, const Box& bounds, double background);

/// The volume at the voxel centres of a lattice, and its background more than half a voxel beyond its bounds.
/// Lattices whose centres coincide, to a thousandth of a voxel, get the very samples. Otherwise `linear` makes float32
/// of all but float64, and turns a mask on from ½. Labels are never blended.
Volume on_lattice(const Volume& volume, const Lattice& lattice, Interpolation method = Interpolation::linear);

/// The voxels of `map` whose centres may lie within a lattice. Throws past the limits of a lattice.
Box bounds_on(const Affine& map, const Lattice& lattice);

} // namespace voxflow

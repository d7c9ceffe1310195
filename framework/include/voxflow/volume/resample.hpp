#pragma once

#include <voxflow/volume/volume.hpp>

/// These functions put volumes on other lattices. Nothing is computed until the result is read.
namespace voxflow {

enum class Interpolation { nearest, linear };

/// Returns the same voxels within other bounds. Those that the volume lacks get the value `background`.
Volume rebounded(const Volume& volume, const Box& bounds, double background);

/// Samples the volume at the voxel centres of a lattice. More than half a voxel beyond its bounds it gives its
/// background. Lattices whose centres coincide, to a thousandth of a voxel, get the very samples. Otherwise `linear`
/// makes float32 of all types but float64, and turns a mask on from ½. Labels are never blended.
Volume on_lattice(const Volume& volume, const Lattice& lattice, Interpolation method = Interpolation::linear);

/// Returns the voxels of `map` whose centres may lie within a lattice. Throws if they are past the limits of a lattice.
Box bounds_on(const Affine& map, const Lattice& lattice);

/// Returns a warning if a further input of an operator has the size of the first, but lies elsewhere. Most often one of
/// their files has then lost its spacing or its origin, and `on_lattice` would pair the wrong voxels.
std::optional<std::string> warning_if_misplaced(std::string_view name, const std::optional<Volume>& input,
                                                const Volume& first);

} // namespace voxflow

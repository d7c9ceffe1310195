#pragma once

#include <voxflow/volume/volume.hpp>

#include <vector>

/// A volume of kind `vector` is three scalar volumes on one lattice, which hold the components along the world's axes.
/// It has no blocks of its own, so operators read `volume.component(axis)`.
namespace voxflow {

/// Returns the three components of a vector volume, and any other volume alone.
std::vector<Volume> components_of(const Volume& volume);

/// Applies an operation to each component of a vector volume, or to any other volume itself.
Volume map_components(const Volume& volume, const std::function<Volume(const Volume&)>& operation);

/// Tells whether a volume is a vector volume of the class `staggered`, whose components lie on the voxels' low faces.
bool is_staggered(const Volume& volume);

/// Returns the lattice of the places at which a staggered volume on `lattice` has one of its components.
Lattice face_lattice(const Lattice& lattice, int axis);

/// Returns one component of a vector volume on the lattice of its samples, which is a `face_lattice` if the volume is
/// staggered. Code that samples this in world units need not know about staggering.
Volume placed_component(const Volume& volume, int axis);

/// Puts each component of a vector volume on a lattice, or any other volume itself. `resample` gets the samples at
/// their own places and the lattice that they are to have, so a staggered volume stays so.
Volume resample_components(const Volume& volume, const Lattice& lattice,
                           const std::function<Volume(const Volume&, const Lattice&)>& resample);

/// Returns a staggered volume with its components averaged to the voxels' centres, and any other volume as it is.
Volume at_centres(const Volume& volume);

/// Returns the volume in which each vector v has become `v.x * axes[0] + v.y * axes[1] + v.z * axes[2]`, with the same
/// lattice and description. Whole numbers become floats. A staggered volume is taken `at_centres` if the axes mix its
/// components.
Volume turned_vectors(const Volume& volume, const std::array<Vec3, 3>& axes);

/// Returns the lengths of a vector volume's vectors, at the voxels' centres. They are float64 for float64 components,
/// and else float32.
Volume magnitude(const Volume& volume);

/// Makes all three components of a box. It must be pure, like any recipe.
using VectorRecipe = std::function<std::array<SparseBlock, 3>(const Box&)>;

/// Returns a vector volume whose components are made together, as those of a file are. A reader that asks for each of
/// them on the same box in turn has the box made once.
Volume vector_recipe(const Lattice& lattice, SampleType type, VectorRecipe make,
                     const std::array<RecipeOptions, 3>& options);

} // namespace voxflow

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

/// Makes all three components of a box. It must be pure, like any recipe.
using VectorRecipe = std::function<std::array<SparseBlock, 3>(const Box&)>;

/// Returns a vector volume whose components are made together, as those of a file are. A reader that asks for each of
/// them on the same box in turn has the box made once.
Volume vector_recipe(const Lattice& lattice, SampleType type, VectorRecipe make,
                     const std::array<RecipeOptions, 3>& options);

} // namespace voxflow

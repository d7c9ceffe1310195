#pragma once

#include <voxflow/volume/volume.hpp>

namespace voxflow::volume {

/// Stands between a volume's readers and its recipe. It is called from any thread.
class RecipeWatch {
public:
    /// Returns the samples of a box within the bounds, which `make` computes.
    virtual SparseBlock samples_of(const Box& box, const std::function<SparseBlock()>& make) = 0;
    virtual ~RecipeWatch() = default;
};

} // namespace voxflow::volume

namespace voxflow::detail {

struct VolumeRecipeAccess {
    /// Gives a watch to the recipe of a volume, and so to all its copies. Nothing happens if it has one already, or if
    /// the running node did not define it.
    static void watch(const Volume& volume, std::unique_ptr<volume::RecipeWatch> watch);
};

} // namespace voxflow::detail

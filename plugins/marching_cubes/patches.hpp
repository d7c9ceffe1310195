#pragma once

#include "marching_cubes/marching_cubes.hpp"
#include "marching_cubes/patch.hpp"

#include <voxflow/storage/store.hpp>
#include <voxflow/volume/brick_plan.hpp>

namespace voxflow::plugins::marching_cubes {

/// All patches of a volume: one for each brick, numbered as the bricks, and then one for each piece of a crowded brick.
class Patches {
public:
    Patches(const Volume& volume, const SurfaceOptions& options);

    std::shared_ptr<const Patch> operator[](std::size_t number) const;

    /// Calls `take` with the number of each patch of a brick that has any voxel of `box`.
    void for_each_in(const Brick& brick, const Box& box, const std::function<void(std::size_t)>& take) const;

    const BrickPlan& plan() const { return plan_; }
    /// For each patch, its own elements.
    const std::vector<MeshCounts>& counts() const { return counts_; }
    const Extent& extent() const { return extent_; }

private:
    /// Makes the patches from number `first` on, one for each step.
    void outline(const BrickPlan& steps, std::size_t first, const Affine& map);

    BrickPlan plan_;
    Store<Patch> of_bricks_;
    std::optional<Store<Patch>> of_pieces_;
    std::vector<Box> pieces_;
    std::vector<std::size_t> first_piece_ = {0}; ///< for each brick, and then their end
    std::vector<MeshCounts> counts_;
    Extent extent_;
};

} // namespace voxflow::plugins::marching_cubes

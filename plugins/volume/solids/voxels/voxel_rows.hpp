#pragma once

#include "volume/solids/box_tree.hpp"
#include "volume/solids/voxels/bundles.hpp"

#include <voxflow/storage/store.hpp>
#include <voxflow/volume/sparse_block.hpp>

namespace voxflow::plugins::volume {

/// Holds which voxel centres are inside a solid. It counts exactly where each row of voxels crosses the surface, so its
/// time and memory grow with the surface and not with the volume or the bounds.
class VoxelRows {
public:
    /// Throws if the crossings would not fit in memory.
    explicit VoxelRows(std::shared_ptr<const Solid> solid);
    VoxelRows(const VoxelRows&) = delete;
    VoxelRows& operator=(const VoxelRows&) = delete;

    const Solid& solid() const { return *solid_; }
    const Bundles& bundles() const { return bundles_; }
    std::shared_ptr<const RowBundle> bundle(std::size_t number) const { return rows_[number]; }

    /// All that follows takes any box or voxel. The voxels are off beyond the bounds.
    bool is_on(Index3 voxel) const;
    /// Returns the one value of a box, if that is quick to tell.
    std::optional<double> uniform(const Box& box) const;
    Block paint(const Box& box) const;
    /// Returns a block that is not whole.
    SparseBlock leaves(const Box& box) const;

private:
    RowBundle make_bundle(std::size_t number) const;

    std::shared_ptr<const Solid> solid_;
    Bundles bundles_;
    Store<RowBundle> rows_;
    /// The pieces of all bundles stay in memory, so that `uniform` need not fetch a bundle from the store. An item's
    /// number is 1 if its piece is mixed.
    BoxTree pieces_;
};

} // namespace voxflow::plugins::volume

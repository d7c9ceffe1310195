#pragma once

#include "volume/solids/voxels/row_bundle.hpp"
#include "volume/solids/voxels/solid.hpp"

#include <voxflow/storage/store.hpp>
#include <voxflow/volume/brick_plan.hpp>

namespace voxflow::plugins::volume {

/// Numbers the row bundles that cover some bounds, with y fastest. There is one for each cube of a layer across x.
struct Bundles {
    static constexpr Tiling cubes{Index3::all(RowBundle::side)};

    Box layer;

    explicit Bundles(const Box& bounds) : layer(cubes.cells_of(bounds)) { layer.max.x = layer.min.x; }

    std::size_t count() const { return std::size_t(layer.count()); }
    std::size_t number(int y, int z) const { return std::size_t((z - layer.min.z) * layer.size().y + y - layer.min.y); }
    Box rows(std::size_t number) const {
        const int height = layer.size().y;
        return cubes.voxels_of(layer.min + Index3{0, int(number) % height, int(number) / height});
    }
    /// Returns a plan with one brick for each bundle, in their order.
    BrickPlan plan() const { return {cubes.voxels_of(layer), cubes.shape}; }
};

/// Holds which voxel centres are inside a solid. It counts exactly where each row of voxels crosses the surface, so its
/// time and memory grow with the surface and not with the volume.
class VoxelRows {
public:
    /// Throws if the crossings would not fit in memory.
    explicit VoxelRows(std::shared_ptr<const Solid> solid);
    VoxelRows(const VoxelRows&) = delete;
    VoxelRows& operator=(const VoxelRows&) = delete;

    const Solid& solid() const { return *solid_; }
    const Bundles& bundles() const { return bundles_; }
    /// Returns the triangles that reach into a bundle, in rising order.
    const std::vector<std::uint32_t>& triangles_of(std::size_t number) const { return triangles_[number]; }
    std::shared_ptr<const RowBundle> bundle(std::size_t number) const { return rows_[number]; }

    /// Returns the one value of a box within the bounds, if that is quick to tell.
    std::optional<double> uniform(const Box& box) const;
    /// Returns the voxels of any box. They are off beyond the bounds.
    Block paint(const Box& box) const;

private:
    RowBundle make_bundle(std::size_t number) const;

    std::shared_ptr<const Solid> solid_;
    Bundles bundles_;
    std::vector<std::vector<std::uint32_t>> triangles_;
    Store<RowBundle> rows_;
    /// The runs of each bundle stay in memory, so that `uniform` need not fetch a bundle from the store.
    std::vector<std::vector<RowBundle::CubeRun>> cube_runs_;
};

} // namespace voxflow::plugins::volume

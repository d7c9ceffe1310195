#pragma once

#include "volume/solids/voxels/voxel_rows.hpp"

namespace voxflow::plugins::volume {

/// A spot is a point of a face, in index space.
struct Spot {
    Vec3 place;
    /// This is the face's normal, of any length but zero.
    Vec3 normal;
};

/// A face leaves a *trace* at a spot if the voxels change from off to on across it. A blank spot has none.
struct BlankSpot : Spot {
    /// The voxels on both sides of the face have this value.
    bool on = false;
};

/// Returns how many spots to try on each of a solid's own triangles. Those that are larger than most get many more,
/// since a whole fin may have only four.
std::vector<std::uint8_t> spot_counts(const Solid& solid);

/// Returns where a spot's plane meets the nearest line of voxel centres that runs across it.
Vec3 on_nearest_line(const Spot& spot);

/// Looks for the traces of faces in and near one bundle of a solid's voxels.
class Traces {
public:
    /// The rows must outlive this object.
    Traces(const VoxelRows& rows, std::size_t bundle);

    /// Tries the spots of `spot_counts` that lie in the bundle. Returns the blank ones, in a shuffled order that is
    /// always the same, with one at most for each voxel.
    std::vector<BlankSpot> blank_spots(std::span<const std::uint8_t> counts) const;

    /// Returns the one value of the voxels on both sides of a spot, or nothing if they show a trace.
    std::optional<bool> blank_value(const Spot& spot) const;

    /// Tells whether a cube of 2 × 2 × 2 voxels of the other value is within about two voxels of a spot.
    bool is_near_bulk(const BlankSpot& spot) const;
    /// Tells whether no voxel of the other value is within so many voxels of the one nearest to a spot.
    bool is_isolated(const BlankSpot& spot, int reach) const;

private:
    bool is_on(Index3 voxel) const;
    bool holds_row(int y, int z) const {
        return y >= box_.min.y && y <= box_.max.y && z >= box_.min.z && z <= box_.max.z;
    }
    void try_triangle(std::uint32_t index, std::uint32_t count, std::vector<BlankSpot>& found) const;

    const VoxelRows& rows_;
    std::size_t number_;
    Box box_;
    std::shared_ptr<const RowBundle> bundle_;
};

} // namespace voxflow::plugins::volume

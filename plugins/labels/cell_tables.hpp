#pragma once

#include <voxflow/volume/lattice.hpp>

#include <array>
#include <cstdint>

/// A *cell* is a cube of 2 × 2 × 2 voxels. A *pattern* says which of them have a label: the voxel at the offset
/// (x, y, z) is bit 4x + 2z + y. Area and Euler number are sums over all cells of what their patterns give.
namespace voxflow::plugins::labels {

/// These are the steps to 13 of a voxel's neighbours. The other 13 lie opposite.
const std::array<Index3, 13>& neighbour_steps();

/// Returns for each step the share of all directions in the world that are nearer to it, or to its opposite, than to
/// any other step. The shares add up to 1. Steps along an axis that is one voxel long have none.
std::array<double, 13> direction_shares(const Lattice& lattice);

struct CellTables {
    /// This is what an eighth of a cell adds to Crofton's area (Ohser and Mücklich, 2000; Legland, Kiêu and Devaux,
    /// 2007), in `area_unit`s. Whole numbers add up to the same in any order.
    std::array<std::int64_t, 256> area{};
    double area_unit = 0;
    /// This is eight times what a cell adds to the Euler number of the voxels as closed cubes, which are 26-connected.
    std::array<int, 256> euler_eighths{};

    explicit CellTables(const Lattice& lattice);

    /// Returns the part of `area` that lies between two patterns with no voxel in common.
    std::int64_t area_between(unsigned one, unsigned other) const {
        return (area[one] + area[other] - area[one | other]) / 2;
    }
};

} // namespace voxflow::plugins::labels

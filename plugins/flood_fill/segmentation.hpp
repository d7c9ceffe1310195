#pragma once

#include "flood_fill/brick_runs.hpp"

#include <voxflow/storage/store.hpp>
#include <voxflow/volume/brick_plan.hpp>
#include <voxflow/volume/volume.hpp>

namespace voxflow::plugins::flood_fill {

enum class Phase { off, on };

/// The connected parts of one phase of a mask. Each brick is labelled alone, into *pieces*. Pieces that reach a
/// brick's rim are joined into *regions*; any other piece is a whole part already. Pieces are numbered brick by brick.
class Segmentation {
public:
    struct Rim {
        std::size_t piece, region;
    };

    Segmentation(const Volume& mask, Phase phase, Connectivity connectivity);

    const Lattice& lattice() const { return lattice_; }
    const BrickPlan& plan() const { return plan_; }
    std::shared_ptr<const BrickRuns> runs(std::size_t brick) const { return runs_[brick]; }

    std::size_t piece_count() const { return first_piece_.back(); }
    std::size_t first_piece(std::size_t brick) const { return first_piece_[brick]; }
    /// The piece that holds a voxel within the bounds; nothing if the voxel is of the other phase.
    std::optional<std::size_t> piece_at(Index3 voxel) const;

    /// The pieces on a rim, in order.
    const std::vector<Rim>& rim() const { return rim_; }
    /// Nothing for a piece that is on no rim.
    std::optional<std::size_t> region_of(std::size_t piece) const;
    /// For each region, the sides of the volume that it touches. An axis one voxel long has no sides.
    const std::vector<Sides>& region_sides() const { return region_sides_; }

    /// A volume in which each piece has its value, and the other phase has `elsewhere`.
    /// T is std::uint8_t for a mask, and std::uint32_t or std::uint64_t for labels.
    template <class T>
    Volume painted(std::vector<T> values, T elsewhere) const;

private:
    void list_pieces();
    void join_bricks(Connectivity connectivity);

    Lattice lattice_;
    Index3 shape_;
    BrickPlan plan_;
    Store<BrickRuns> runs_;
    std::vector<bool> solid_;
    std::vector<std::size_t> first_piece_, first_rim_; ///< for each brick, and then the totals
    std::vector<Rim> rim_;
    std::vector<Sides> region_sides_;
};

/// The sides of `bounds` that `box` touches.
Sides sides_touched(const Box& box, const Box& bounds);

} // namespace voxflow::plugins::flood_fill

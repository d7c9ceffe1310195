#pragma once

#include <voxflow/volume/block.hpp>

#include <tuple>
#include <vector>

namespace voxflow::plugins::flood_fill {

/// Which neighbours touch: 6 share a face, 18 also an edge, 26 also a corner.
enum class Connectivity { faces = 6, edges = 18, corners = 26 };

/// Along how many axes two touching voxels may differ.
constexpr int reach_of(Connectivity connectivity) {
    return connectivity == Connectivity::faces ? 1 : connectivity == Connectivity::edges ? 2 : 3;
}

/// Sides of a box, as bits: x-, x+, y-, y+, z-, z+.
using Sides = std::uint8_t;
constexpr Sides side(int axis, bool high) { return Sides(1 << (2 * axis + (high ? 1 : 0))); }

/// On voxels along x, from `begin` to before `end`, counted from the brick's side.
struct Run {
    std::uint16_t begin, end;
};

/// A connected piece that reaches the brick's rim, and so may go on in the next brick.
struct RimPiece {
    std::uint32_t piece;
    std::uint32_t sides;
};

/// The on voxels of one brick as runs, each with the number of its connected piece.
struct BrickRuns {
    static constexpr Index3 max_shape{4096, 128, 128};

    Box box;
    std::uint32_t piece_count = 0;
    bool solid = false; ///< all on: one piece, and no runs are listed. Such a brick may be of any size.
    std::vector<std::uint32_t> row_starts = {}; ///< each row's first run, and then their number
    std::vector<Run> runs = {};
    std::vector<std::uint32_t> piece_of = {}; ///< for each run
    std::vector<RimPiece> rim = {};           ///< in the order of the pieces

    auto fields() { return std::tie(box, piece_count, solid, row_starts, runs, piece_of, rim); }

    struct Range {
        std::uint32_t begin, end;
    };
    Range row(int y, int z) const {
        const auto index =
            std::size_t(z - box.min.z) * std::size_t(box.max.y - box.min.y + 1) + std::size_t(y - box.min.y);
        return {row_starts[index], row_starts[index + 1]};
    }
    /// The runs of a row that have a voxel with an x index from `low` to `high`.
    Range row(int y, int z, int low, int high) const {
        Range range = row(y, z);
        const Run *first = runs.data() + range.begin, *last = runs.data() + range.end;
        // A neighbour along x can only touch the first or the last run.
        if (first != last && low >= box.max.x) first = last - 1;
        if (first != last && high <= box.min.x) last = first + 1;
        if (low > box.min.x)
            first = std::partition_point(first, last, [&](Run run) { return box.min.x + run.end <= low; });
        if (high < box.max.x)
            last = std::partition_point(first, last, [&](Run run) { return box.min.x + run.begin <= high; });
        return {std::uint32_t(first - runs.data()), std::uint32_t(last - runs.data())};
    }
};

/// Labels a block of bits. Only the sides in `rim_sides` count as its rim.
/// The time follows the number of words and runs, whatever their shape.
BrickRuns label_runs(const Block& mask, Connectivity connectivity, Sides rim_sides);

} // namespace voxflow::plugins::flood_fill

#pragma once

#include "volume/solids/scan.hpp"

#include <voxflow/volume/block.hpp>

#include <tuple>

namespace voxflow::plugins::volume {

/// The voxels inside a solid along 64 × 64 whole rows, as the places where each row turns on and off.
/// A row like the one before it takes no room.
class RowBundle {
public:
    static constexpr int side = 64;

    enum class State : std::int32_t { off, on, mixed };
    /// From this cube of `side` voxels along x until the next stretch.
    struct Stretch {
        int first_cube;
        State state;
    };

    RowBundle() = default;
    /// On where the crossings up to a voxel do not add up to zero. `first` is the first row; its x is ignored.
    RowBundle(Index3 first, const std::vector<Crossing>& crossings);

    /// Turns on what the block has of these rows.
    void paint(Block& mask) const;

    /// Cubes before the first stretch are off.
    std::vector<Stretch> stretches() const;

    auto fields() { return std::tie(first_, first_rows_, starts_, turns_); }

private:
    std::span<const int> turns_of(std::size_t run) const {
        return {turns_.data() + starts_[run], turns_.data() + starts_[run + 1]};
    }

    Index3 first_;
    std::vector<std::uint16_t> first_rows_; ///< of each run of equal rows, and then the number of rows
    std::vector<std::uint32_t> starts_;     ///< of each run's turns, and then their number
    std::vector<int> turns_;
};

} // namespace voxflow::plugins::volume

#pragma once

#include "distances/parts/markers.hpp"

#include <voxflow/storage/field.hpp>
#include <voxflow/storage/store.hpp>

namespace voxflow::plugins::distances::parts {

/// Finds how long a flood takes to cross the plateaus of a field of levels. A voxel is *flat* if it is open, is no
/// marker and has no higher neighbour. Its *delay* is the least number of steps on its own level to a voxel that is not
/// flat; the delay of any other voxel is 0. This is the lower distance of Roerdink and Meijster, "The watershed
/// transform: definitions, algorithms and parallelization strategies", 2000.
///
/// Only the delays at the sides of the pieces are kept. They are found in rounds, each of which visits just the flat
/// voxels of those pieces that a neighbour can improve.
class Plateaus {
public:
    Plateaus(const Field& levels, const Store<Markers>& markers);

    /// Returns the delay of each place of a piece and of the halo beyond its sides.
    std::vector<std::uint32_t> delays(const Brick& brick) const;

private:
    struct Flat {
        Place place : 24;
        /// This has a bit for each side at which the neighbour has the same level.
        std::uint32_t level_sides : 8;
    };
    /// A ramp holds the delays of flat voxels that follow one another at a side, and change by the same amount.
    struct Ramp {
        std::uint32_t first : 22;
        std::uint32_t length : 8;
        std::int32_t slope : 2;
        std::uint32_t delay;

        std::uint32_t delay_at(std::uint32_t offset) const { return delay + std::uint32_t(slope) * offset; }
    };
    using Rim = std::vector<std::vector<Ramp>>;

    static std::vector<Flat> flats_of(const Places& places, const Block& levels, const Markers& markers);
    static Rim rim_of(const Places& places, const std::vector<std::uint32_t>& delays);
    static std::uint32_t gain_across(const std::vector<Ramp>& own, const std::vector<Ramp>& beyond);
    template <class Visit>
    static void for_each_delay(const std::vector<Ramp>& ramps, const Places& places, int side, Visit&& visit);
    const std::vector<Ramp>& ramps_beyond(std::size_t piece, int side) const;
    std::vector<std::uint32_t> lowered_delays(const Brick& brick) const;
    std::vector<std::uint32_t> unknown_delays(const Brick& brick) const;
    void make_round(const BrickPlan& plan, const std::vector<bool>& chosen, bool is_first,
                    std::vector<std::uint32_t>& gains);

    Neighbours neighbours_;
    Store<std::vector<Flat>> flats_;
    /// A piece's rim has a list for each side, or none if no voxel at a side is flat.
    std::vector<Rim> rims_;
};

} // namespace voxflow::plugins::distances::parts

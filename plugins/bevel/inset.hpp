#pragma once

#include "bevel/flats.hpp"

namespace voxflow::plugins::bevel {

/// How far each hub's sectors move: the whole offset, or less where the outline of a flat would turn over or cross
/// itself.
class Inset {
public:
    /// The arguments must outlive this.
    Inset(const Creases& creases, const std::vector<Flat>& flats, double offset);

    /// The offset that a hub has been left with.
    double offset_at(std::size_t hub) const;
    /// How far a corner moves.
    Vec3 move_of(std::size_t corner) const;
    Vec3 position(std::size_t corner) const { return creases_.position(corner) + move_of(corner); }

    /// Whether the corner also moves along its edge, to make way for the edge's ends.
    bool slides(std::size_t corner) const { return followers_[creases_.sector_of[corner]].from != none; }
    /// Whether a flat's faces can keep their edges.
    bool keeps_its_faces(const Flat& flat) const;

private:
    /// A vertex in the middle of a straight edge between two flats shapes nothing, and slides along the edge with its
    /// ends where it would be in their way.
    struct Follower {
        std::size_t from = none, to = none; ///< sectors
        double share = 0;
    };

    Vec3 sector_move(std::size_t sector) const;
    bool is_straight(std::size_t hub) const;
    void find_followers();
    void limit(std::size_t corner, double factor);
    void limit_by_sides(const Flat& flat);
    void limit_by_crossings(const Flat& flat);

    const Creases& creases_;
    std::vector<std::size_t> flat_of_; ///< for each face
    std::vector<double> offsets_, factors_;
    std::vector<Follower> followers_; ///< for each sector
};

} // namespace voxflow::plugins::bevel

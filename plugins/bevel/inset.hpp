#pragma once

#include "bevel/flats.hpp"
#include "bevel/old_solid.hpp"

namespace voxflow::plugins::bevel {

/// Decides how far the sectors of each hub move. That is the whole offset, or less where the outline of a flat would
/// turn over or cross itself. Each sector ends up on the old surface.
class Inset {
public:
    /// The creases must outlive this object.
    Inset(const Creases& creases, const std::vector<Flat>& flats, double offset, OldSolid& solid);

    /// Returns the offset that a hub has been left with.
    double offset_at(std::size_t hub) const;
    /// Returns the vector by which a corner moves.
    Vec3 move_of(std::size_t corner) const;
    /// Returns where a corner is after its move.
    Vec3 position(std::size_t corner) const { return creases_.position(corner) + move_of(corner); }

    /// Returns whether the corner also moves along its edge, to make way for the edge's ends.
    bool slides(std::size_t corner) const { return followers_[creases_.sector_of[corner]].from != none; }
    /// Returns whether a flat's faces can keep their edges, because none of their triangles collapses or turns over.
    bool keeps_its_faces(const Flat& flat) const;

private:
    /// A vertex in the middle of a straight edge between two flats shapes nothing. Where it would be in the way of the
    /// edge's ends, its sectors follow them, and so slide along the edge.
    struct Follower {
        std::size_t from = none,
                    to = none; ///< These are the sectors at the ends, or `none` if this one follows nothing.
        double share = 0;      ///< The vertex lies at this share of the way between the ends.
    };

    Vec3 sector_move(std::size_t sector) const;
    bool is_straight(std::size_t hub) const;
    void find_followers();
    void limit(std::size_t corner, double factor);
    void limit_by_sides(const Flat& flat);
    void limit_by_crossings(const Flat& flat);
    bool lies_within(std::span<const std::size_t> sides, Vec3 normal, Vec3 point) const;
    void settle(const std::vector<Flat>& flats, OldSolid& solid);

    const Creases& creases_;
    std::vector<std::size_t> flat_of_; ///< Each face has a flat, or `none`.
    std::vector<double> offsets_;      ///< Each hub has an offset.
    std::vector<double> factors_;      ///< The current round shrinks each hub's offset by its factor.
    std::vector<Follower> followers_;  ///< Each sector has an entry, whether it follows or not.
    std::vector<Vec3> moves_;          ///< Once the offsets are settled, each sector has its move here.
};

} // namespace voxflow::plugins::bevel

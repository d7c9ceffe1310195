#include "bevel/inset.hpp"

#include <voxflow/core/work.hpp>

#include <numeric>

namespace voxflow::plugins::bevel {
namespace {

/// At least this share of a side's length must remain. Its square bounds what must remain of a triangle's area.
constexpr double least_share = 0.01;
/// Each round multiplies the offsets at a crossing by this factor.
constexpr double step_back = 0.9;

struct Segment {
    Vec2 a, b;
    std::array<std::size_t, 2> corners; ///< The moves of these corners put the segment where it is.

    double left() const { return std::min(a.x, b.x); }
    double right() const { return std::max(a.x, b.x); }
    bool crosses(const Segment& other) const {
        if (std::max(a.y, b.y) < std::min(other.a.y, other.b.y) || std::max(other.a.y, other.b.y) < std::min(a.y, b.y))
            return false;
        if (a == other.a || a == other.b || b == other.a || b == other.b) return false;
        return orientation(a, b, other.a) * orientation(a, b, other.b) <= 0 &&
               orientation(other.a, other.b, a) * orientation(other.a, other.b, b) <= 0;
    }
};

} // namespace

Inset::Inset(const Creases& creases, const std::vector<Flat>& flats, double offset, OldSolid& solid)
    : creases_(creases), flat_of_(creases.mesh.face_count(), none), offsets_(creases.hubs.size(), offset),
      followers_(creases.sectors.size()) {
    for (std::size_t flat = 0; flat < flats.size(); ++flat)
        for (const std::size_t face : flats[flat].faces) flat_of_[face] = flat;
    find_followers();

    // Each round checks the flats at the hubs whose offsets have just changed, and shrinks the offsets that do not fit.
    std::vector<bool> changed(offsets_.size(), true);
    const auto has_changed = [&](std::size_t corner) {
        const std::size_t sector = creases.sector_of[corner];
        if (sector == none) return false;
        const Follower& follower = followers_[sector];
        const auto at = [&](std::size_t one) { return bool(changed[creases.sectors[one].hub]); };
        return follower.from == none ? at(sector) : at(follower.from) || at(follower.to);
    };
    // Only an outline that crosses itself from the start needs this many rounds.
    constexpr int most_rounds = 100;
    for (int round = 0; round < most_rounds && std::find(changed.begin(), changed.end(), true) != changed.end();
         ++round) {
        check_cancelled();
        factors_.assign(offsets_.size(), 1);
        std::vector<const Flat*> suspects;
        for (const Flat& flat : flats)
            if (std::ranges::any_of(flat.outline, has_changed)) suspects.push_back(&flat);
        for (const Flat* flat : suspects) limit_by_sides(*flat);
        for (const Flat* flat : suspects) {
            // The search for crossings is costly, so it waits while a flat's offsets still shrink fast.
            const bool shrinking = std::ranges::any_of(flat->outline, [&](std::size_t corner) {
                return creases.sector_of[corner] != none &&
                       factors_[creases.sectors[creases.sector_of[corner]].hub] < step_back / 2;
            });
            if (!shrinking && !keeps_its_faces(*flat)) limit_by_crossings(*flat);
        }
        for (std::size_t hub = 0; hub < offsets_.size(); ++hub) {
            changed[hub] = factors_[hub] < 1;
            offsets_[hub] *= factors_[hub];
        }
    }
    settle(flats, solid);
}

double Inset::offset_at(std::size_t hub) const {
    const Follower& follower = followers_[creases_.hubs[hub].first_sector];
    if (follower.from == none) return offsets_[hub];
    return std::lerp(offsets_[creases_.sectors[follower.from].hub], offsets_[creases_.sectors[follower.to].hub],
                     follower.share);
}

Vec3 Inset::sector_move(std::size_t sector) const {
    return creases_.sectors[sector].shift * offsets_[creases_.sectors[sector].hub];
}

Vec3 Inset::move_of(std::size_t corner) const {
    const std::size_t sector = creases_.sector_of[corner];
    if (sector == none) return {};
    if (!moves_.empty()) return moves_[sector];
    const Follower& follower = followers_[sector];
    return follower.from == none
               ? sector_move(sector)
               : sector_move(follower.from) * (1 - follower.share) + sector_move(follower.to) * follower.share;
}

/// Returns whether a hub lies in the middle of a straight, sharp edge between two flats.
bool Inset::is_straight(std::size_t hub) const {
    if (!creases_.hubs[hub].closed || creases_.hubs[hub].sectors != 2) return false;
    const Sector* sectors = &creases_.sectors[creases_.hubs[hub].first_sector];
    for (const Sector& sector : std::span(sectors, 2))
        for (std::size_t corner = sector.first; corner != sector.last; corner = creases_.turned(corner))
            if (flat_of_[creases_.edges.face(corner)] != flat_of_[creases_.edges.face(sector.last)]) return false;
    return !is_sharper(normalized(creases_.along(sectors[0].first)), -normalized(creases_.along(sectors[1].first)),
                       0.01);
}

/// Walks along each straight line of sharp edges. If an end would overtake its neighbour, all inner vertices follow.
void Inset::find_followers() {
    const HalfEdges& edges = creases_.edges;
    const auto hub_at = [&](std::size_t corner) { return creases_.sectors[creases_.sector_of[corner]].hub; };
    for (std::size_t first = 0; first < creases_.sharp.size(); ++first) {
        if (!creases_.sharp[first] || is_straight(hub_at(first))) continue;
        std::vector<std::size_t> sides{first};
        while (is_straight(hub_at(edges.next(sides.back()))))
            sides.push_back(creases_.sectors[creases_.sector_of[edges.next(sides.back())]].first);
        const std::size_t last = sides.back();
        const auto in_the_way = [&](std::size_t side) {
            const Vec3 way = creases_.along(side);
            const auto advance = [&](std::size_t corner) { return dot(sector_move(creases_.sector_of[corner]), way); };
            return std::max(advance(side), advance(edges.next(edges.opposite(side)))) >
                   dot(way, way) * (1 - least_share);
        };
        if (sides.size() == 1 || (!in_the_way(first) && !in_the_way(edges.opposite(last)))) continue;
        // The other side of the edge gets its turn when the walk starts from the other end.
        const Vec3 start = creases_.position(first), whole = creases_.position(edges.next(last)) - start;
        for (const std::size_t side : std::span(sides).subspan(1))
            followers_[creases_.sector_of[side]] = {creases_.sector_of[first], creases_.sector_of[edges.next(last)],
                                                    dot(creases_.position(side) - start, whole) / dot(whole, whole)};
    }
}

/// Shrinks the offsets that move a corner by `factor` in this round, unless they already shrink by more.
void Inset::limit(std::size_t corner, double factor) {
    const std::size_t own = creases_.sector_of[corner];
    if (own == none) return;
    const Follower& follower = followers_[own];
    for (const std::size_t sector :
         {follower.from == none ? own : follower.from, follower.from == none ? own : follower.to})
        if (const std::size_t hub = creases_.sectors[sector].hub; !creases_.hubs[hub].is_tip())
            factors_[hub] = std::min(factors_[hub], factor);
}

/// Shrinks the offsets at the ends of each side of the outline that would otherwise shrink to nothing.
void Inset::limit_by_sides(const Flat& flat) {
    for (const std::size_t side : flat.outline) {
        const std::size_t end = creases_.edges.next(side);
        const Vec3 way = creases_.along(side);
        const double room = dot(way, way) * (1 - least_share), from_start = dot(move_of(side), way),
                     from_end = -dot(move_of(end), way);
        if (from_start + from_end <= room * (1 + 1e-6)) continue;
        // An end that moves away helps, and keeps its offset.
        const double factor =
            (room - std::min({0.0, from_start, from_end})) / (std::max(from_start, 0.0) + std::max(from_end, 0.0));
        if (from_start > 0) limit(side, factor);
        if (from_end > 0) limit(end, factor);
    }
}

bool Inset::keeps_its_faces(const Flat& flat) const {
    return std::ranges::all_of(flat.triangles, [&](const CornerTriangle& triangle) {
        const Vec3 a = creases_.position(triangle[1]) - creases_.position(triangle[0]),
                   b = creases_.position(triangle[2]) - creases_.position(triangle[0]);
        const Vec3 move_a = move_of(triangle[1]) - move_of(triangle[0]),
                   move_b = move_of(triangle[2]) - move_of(triangle[0]);
        // The area must stay positive all along the way: a triangle that has shrunk through a point is upright again.
        const double before = dot(cross(a, b), flat.normal),
                     rate = dot(cross(a, move_b) + cross(move_a, b), flat.normal),
                     bend = dot(cross(move_a, move_b), flat.normal);
        const double worst = bend > 0 ? std::clamp(-rate / (2 * bend), 0.0, 1.0) : 1;
        return before + worst * (rate + worst * bend) >= before * least_share * least_share / 2;
    });
}

/// Shrinks the offsets where the moved sides cross each other or the paths of the corners. The paths reveal a hole that
/// has jumped right over a side.
void Inset::limit_by_crossings(const Flat& flat) {
    std::vector<Segment> segments;
    const auto tangents = tangents_of(flat.normal);
    const Vec3 base = creases_.position(flat.outline.front());
    const auto seen = [&](Vec3 point) { return Vec2{dot(point - base, tangents[0]), dot(point - base, tangents[1])}; };
    for (const std::size_t side : flat.outline) {
        const std::size_t end = creases_.edges.next(side);
        segments.push_back({seen(position(side)), seen(position(end)), {side, end}});
        if (move_of(side) != Vec3{})
            segments.push_back(
                {seen(creases_.position(side) + move_of(side) * 1e-6), seen(position(side)), {side, side}});
    }
    std::ranges::sort(segments, {}, &Segment::left);
    bool crossed = false;
    for (auto one = segments.begin(); one != segments.end(); ++one)
        for (auto other = one + 1; other != segments.end() && other->left() <= one->right(); ++other) {
            if (!one->crosses(*other)) continue;
            crossed = true;
            for (const std::size_t corner : {one->corners[0], one->corners[1], other->corners[0], other->corners[1]})
                limit(corner, step_back);
        }
    // A triangle cannot cross itself, but it can turn over.
    double area = 0;
    for (const std::size_t side : flat.outline)
        area += dot(cross(position(side) - base, position(creases_.edges.next(side)) - base), flat.normal);
    if (!crossed && (area <= 0 || flat.outline.size() == 3))
        for (const std::size_t side : flat.outline) limit(side, step_back);
}

/// Returns whether a point lies within some rings of sides, or on one of them but for rounding, seen along `normal`.
bool Inset::lies_within(std::span<const std::size_t> sides, Vec3 normal, Vec3 point) const {
    bool inside = false;
    for (const std::size_t side : sides) {
        const Vec3 from = creases_.position(side) - point, to = creases_.position(creases_.edges.next(side)) - point;
        const Vec3 way = to - from;
        if (dot(from, to) <= 0 && length(cross(from, way)) <= 1e-11 * dot(way, way)) return true;
        const Vec2 a = seen_from(normal, from), b = seen_from(normal, to);
        if ((a.y > 0) != (b.y > 0) && (a.x * b.y > a.y * b.x) == (b.y > 0)) inside = !inside;
    }
    return inside;
}

/// Fixes the moves. A sector moves in the plane of its home face, so where it passes a gentle edge of that, it leaves
/// the surface and must be brought back.
void Inset::settle(const std::vector<Flat>& flats, OldSolid& solid) {
    constexpr std::size_t longest_search = 64;
    const double tolerance = plane_tolerance(creases_.mesh);
    // No sector can leave a flat that has sharp edges all round, since their bevels are held apart.
    std::vector<bool> is_fenced;
    for (const Flat& flat : flats)
        is_fenced.push_back(std::ranges::all_of(flat.outline, [&](std::size_t side) { return creases_.sharp[side]; }));
    std::vector<std::size_t> sides;
    const auto stays_at_home = [&](std::size_t home, Vec3 point) {
        const Flat& flat = flats[flat_of_[home]];
        const Vec3 base = creases_.position(creases_.mesh.first_corner(flat.faces.front()));
        if (flat.faces.size() > 1 && std::abs(dot(point - base, flat.normal)) > tolerance) return false;
        if (flat.outline.size() <= longest_search) return lies_within(flat.outline, flat.normal, point);
        if (is_fenced[flat_of_[home]]) return true;
        sides.resize(creases_.mesh.face(home).size());
        if (sides.size() > longest_search) return false;
        std::iota(sides.begin(), sides.end(), creases_.mesh.first_corner(home));
        return lies_within(sides, flat.normal, point);
    };
    std::vector<Vec3> moves;
    moves.reserve(creases_.sectors.size());
    for (const Sector& sector : creases_.sectors) {
        if (moves.size() % 1024 == 0) check_cancelled();
        const Vec3 start = creases_.position(sector.first), move = move_of(sector.first), point = start + move;
        const Vec3 settled = move == Vec3{} || stays_at_home(sector.home, point) ? point : solid.on_surface(point);
        moves.push_back(settled == point ? move : settled - start);
    }
    moves_ = std::move(moves);
}

} // namespace voxflow::plugins::bevel

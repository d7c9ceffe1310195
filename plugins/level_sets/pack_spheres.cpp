#include "level_sets/pack_spheres.hpp"

#include "level_sets/cells.hpp"
#include "level_sets/held_volume.hpp"
#include "level_sets/lattices.hpp"
#include "level_sets/surfaces/surface.hpp"

#include <voxflow/storage/several_readers.hpp>

#include <map>
#include <queue>

namespace voxflow::plugins::level_sets {
namespace {

/// A cube is not halved once its corners are within this share of its room from its centre, or within this many voxels.
constexpr double settled_share = 0.05, settled_voxels = 0.5;
/// The centre of a ball is then sought within its cube by this many more halvings.
constexpr int refinements = 3;

/// Holds the balls that have been placed, in grids of cells that suit their sizes.
class PlacedBalls {
public:
    /// Cells count from the origin, and none is smaller than the unit.
    PlacedBalls(Vec3 origin, double unit) : origin_(origin), unit_(unit) {}

    const std::vector<Sphere>& all() const { return balls_; }

    /// `gap` will see the ball from places up to `reach` from its surface.
    void add(const Sphere& ball, double reach) {
        const Vec3 corner = Vec3::all(ball.radius + reach);
        const double side = std::ldexp(unit_, std::max(0, std::ilogb(corner.x / unit_) + 1));
        for_each_voxel(Box{cell_of(ball.centre - corner, side), cell_of(ball.centre + corner, side)},
                       [&](Index3 cell) { grids_[side][cell].push_back(balls_.size()); });
        balls_.push_back(ball);
    }

    /// Returns the distance from a place to the nearest ball that it sees, which is negative within one.
    double gap(Vec3 place) const {
        double least = std::numeric_limits<double>::infinity();
        for (const auto& [side, cells] : grids_)
            if (const auto found = cells.find(cell_of(place, side)); found != cells.end())
                for (const std::size_t ball : found->second)
                    least = std::min(least, length(place - balls_[ball].centre) - balls_[ball].radius);
        return least;
    }

private:
    Index3 cell_of(Vec3 place, double side) const {
        const Vec3 cell = (place - origin_) / side;
        return {int(std::floor(cell.x)), int(std::floor(cell.y)), int(std::floor(cell.z))};
    }

    Vec3 origin_;
    double unit_;
    std::vector<Sphere> balls_;
    std::map<double, std::map<Index3, std::vector<std::size_t>, FileOrder>> grids_;
};

/// The *room* at a place is the radius of the largest ball that still fits there. It changes no faster than the place,
/// so the room at the centre of a cube bounds that in all of it. The search always halves the cube with the highest
/// bound, and so never looks closely where no ball could be the largest.
class Packing {
public:
    Packing(const Volume& sdf, double min_radius)
        : bounds_(sdf.bounds()), map_(upright_map(sdf.lattice())), deep_(deep_axes(bounds_)),
          directions_(square_directions(sdf.lattice())), voxel_(voxel_size_of(sdf.lattice())), min_radius_(min_radius),
          corner_(length(to_vec3(deep_))), surface_(sdf), held_(sdf), sampler_(held_),
          balls_(map_.to_world(to_vec3(bounds_.min)), voxel_) {
        if (surface_.patches().empty()) return;
        const BoundingBall all(map_, surface_.voxels());
        offer(cube_at(all.centre, all.radius));
    }

    std::vector<Sphere> packed(std::size_t count) && {
        for (std::size_t turn = 0; balls_.all().size() < count && !cubes_.empty(); ++turn) {
            if (turn % 64 == 0) check_cancelled();
            const Cube cube = cubes_.top();
            cubes_.pop();
            // Balls that were placed since the cube was offered may have lowered its bound.
            const double room = room_in(cube);
            if (bound_of(cube, room) < cube.bound) offer(cube);
            else if (cube.half_side * corner_ > std::max(settled_share * room, settled_voxels * voxel_))
                for_each_half(cube, [&](const Cube& half) { offer(half); });
            else place_in(cube);
        }
        std::vector<Sphere> balls = balls_.all();
        std::ranges::stable_sort(balls, std::greater(), &Sphere::radius);
        return balls;
    }

private:
    /// In an image this is a square.
    struct Cube {
        Vec3 centre;
        double half_side = 0;
        /// This is the distance from the centre to the surface, and is negative outside.
        double depth = 0;
        double bound = 0;

        bool operator<(const Cube& other) const { return bound < other.bound; }
    };

    Cube cube_at(Vec3 centre, double half_side) {
        const Vec3 index = map_.to_index(centre);
        const Vec3 nearest = lowest(highest(index, to_vec3(bounds_.min)), to_vec3(bounds_.max)),
                   apart = index - nearest;
        const bool inside = std::max({std::abs(apart.x), std::abs(apart.y), std::abs(apart.z)}) < 0.5 &&
                            sampler_.at(held_.locate(nearest)) < 0;
        const double distance = surface_.distance(centre);
        return {centre, half_side, inside ? distance : -distance};
    }

    double room_in(const Cube& cube) const { return std::min(cube.depth, balls_.gap(cube.centre)); }
    double bound_of(const Cube& cube, double room) const { return room + cube.half_side * corner_; }

    void offer(Cube cube) {
        cube.bound = bound_of(cube, room_in(cube));
        if (cube.bound < min_radius_) return;
        cubes_.push(cube);
        if (cubes_.size() <= most_cubes_) return;
        most_cubes_ = cubes_.size();
        bytes_.add(2 * sizeof(Cube));
    }

    template <class Visit>
    void for_each_half(const Cube& cube, const Visit& visit) {
        const double half = cube.half_side / 2;
        for_each_voxel(Box{{}, deep_}, [&](Index3 corner) {
            const Vec3 way = to_vec3(corner * 2 - deep_) * half;
            visit(
                cube_at(cube.centre + directions_[0] * way.x + directions_[1] * way.y + directions_[2] * way.z, half));
        });
    }

    /// Places a ball at the best place that is found in a cube, unless there is too little room.
    void place_in(const Cube& cube) {
        Sphere best{cube.centre, room_in(cube)};
        Cube part = cube;
        for (int count = 0; count < refinements; ++count) {
            double most = -std::numeric_limits<double>::infinity();
            for_each_half(Cube(part), [&](const Cube& half) {
                const double room = room_in(half);
                if (room > most) part = half;
                most = std::max(most, room);
            });
            if (most > best.radius) best = {part.centre, most};
        }
        if (best.radius < min_radius_) return;
        // No place has more room than this from now on, so the ball does not matter to those further from it.
        balls_.add(best, cube.bound + voxel_);
        bytes_.add(bytes_of_a_ball);
        offer(cube);
    }

    static constexpr double bytes_of_a_ball = 1000;

    Box bounds_;
    Affine map_;
    Index3 deep_;
    std::array<Vec3, 3> directions_;
    /// `corner_` is the distance from the centre of a cube to its corners, in half sides.
    double voxel_, min_radius_, corner_;
    Surface surface_;
    HeldVolume held_;
    HeldVolume::Sampler sampler_;
    PlacedBalls balls_;
    std::priority_queue<Cube> cubes_;
    std::size_t most_cubes_ = 0;
    HeldBytes bytes_{"the search for a count of so many balls, with so small a min_radius,"};
};

} // namespace

std::vector<Sphere> pack_spheres(const Volume& sdf, const PackingOptions& options) {
    const double min_radius = options.min_radius.value_or(voxel_size_of(sdf.lattice()));
    return Packing(for_several_readers(sdf), min_radius).packed(options.count);
}

} // namespace voxflow::plugins::level_sets

#include "labels/cell_tables.hpp"

#include <vector>

namespace voxflow::plugins::labels {
namespace {

/// Holds the unit vectors at the corners of a convex polygon on the sphere.
using SphericalPolygon = std::vector<Vec3>;

Vec3 step_in_world(const Affine& map, Index3 step) { return Affine{map.axes, {}}.to_world(to_vec3(step)); }

/// Keeps what lies on the side of a great circle that `normal` points to.
SphericalPolygon clipped(const SphericalPolygon& polygon, Vec3 normal) {
    SphericalPolygon kept;
    for (std::size_t index = 0; index < polygon.size(); ++index) {
        const Vec3 from = polygon[index], to = polygon[(index + 1) % polygon.size()];
        const double before = dot(from, normal), after = dot(to, normal);
        if (before >= 0) kept.push_back(from);
        if ((before >= 0) != (after >= 0)) kept.push_back(normalized(from * std::abs(after) + to * std::abs(before)));
    }
    return kept;
}

/// Adds up a fan of triangles, each by the formula of Van Oosterom and Strackee (1983).
double solid_angle(const SphericalPolygon& polygon) {
    double angle = 0;
    for (std::size_t index = 2; index < polygon.size(); ++index) {
        const Vec3 a = polygon[0], b = polygon[index - 1], c = polygon[index];
        angle += 2 * std::atan2(std::abs(dot(a, cross(b, c))), 1 + dot(a, b) + dot(b, c) + dot(c, a));
    }
    return angle;
}

/// Returns the solid angle of a direction's Voronoi cell, which is cut from the four octants round it.
double voronoi_angle(Vec3 own, const std::vector<Vec3>& directions) {
    Vec3 across = normalized(cross(own, std::abs(own.x) < 0.5 ? Vec3{1, 0, 0} : Vec3{0, 1, 0}));
    double angle = 0;
    for (int octant = 0; octant < 4; ++octant) {
        SphericalPolygon polygon{own, across, cross(own, across)};
        across = polygon.back();
        for (const Vec3 other : directions) polygon = clipped(polygon, own - other);
        angle += solid_angle(polygon);
    }
    return angle;
}

int axes_moved(Index3 step) { return std::abs(step.x) + std::abs(step.y) + std::abs(step.z); }

/// Returns 1 for each axis that is longer than a voxel, and 0 for the others.
Index3 long_axes(const Lattice& lattice) {
    const Index3 size = lattice.bounds.size();
    return {size.x > 1 ? 1 : 0, size.y > 1 ? 1 : 0, size.z > 1 ? 1 : 0};
}

constexpr Box cell_voxels = Box::of_size(Index3::all(2));

bool has_voxel(unsigned pattern, Index3 voxel) { return (pattern >> (4 * voxel.x + 2 * voxel.z + voxel.y) & 1) != 0; }

/// Counts the corner, edges, faces and cubes that meet in the middle of a cell. Each of them is shared by as many cells
/// as it has corners, and is present if any voxel round it is.
int euler_eighths_of(unsigned pattern) {
    int eighths = 0;
    for_each_voxel({Index3::all(-1), Index3::all(1)}, [&](Index3 towards) {
        const Box round{highest(towards, Index3{}), lowest(towards, Index3{}) + Index3::all(1)};
        bool present = false;
        for_each_voxel(round, [&](Index3 voxel) { present = present || has_voxel(pattern, voxel); });
        const int dimension = axes_moved(towards);
        if (present) eighths += (dimension % 2 == 0 ? 1 : -1) * (8 >> dimension);
    });
    return eighths;
}

} // namespace

const std::array<Index3, 13>& neighbour_steps() {
    static const std::array<Index3, 13> steps = [] {
        std::array<Index3, 13> found;
        std::size_t count = 0;
        for (int moved = 1; moved <= 3; ++moved)
            for_each_voxel({Index3::all(-1), Index3::all(1)}, [&](Index3 step) {
                if (axes_moved(step) == moved && 9 * step.z + 3 * step.y + step.x > 0) found.at(count++) = step;
            });
        return found;
    }();
    return steps;
}

std::array<double, 13> direction_shares(const Lattice& lattice) {
    const auto direction_of = [&](Index3 step) { return normalized(step_in_world(lattice.map, step)); };
    const Box room = Box{{}, {}}.grown(long_axes(lattice));
    std::vector<Vec3> directions;
    for (const int sign : {1, -1})
        for (const Index3 step : neighbour_steps())
            if (room.contains(step)) directions.push_back(direction_of(step * sign));
    std::array<double, 13> shares{};
    for (std::size_t index = 0; index < shares.size(); ++index)
        if (const Index3 step = neighbour_steps()[index]; room.contains(step))
            shares[index] = voronoi_angle(direction_of(step), directions) / (2 * std::numbers::pi);
    return shares;
}

CellTables::CellTables(const Lattice& lattice) {
    // Each change of label along a line stands for the cross-section that the line has to itself, over the mean cosine
    // between a line and a normal. That mean depends on the dimension.
    constexpr std::array<double, 4> mean_cosines{1, 1, 2 / std::numbers::pi, 0.5};
    const double mean_cosine = mean_cosines[std::size_t(axes_moved(long_axes(lattice)))];
    const Affine& map = lattice.map;
    std::array<double, 13> areas = direction_shares(lattice);
    for (std::size_t index = 0; index < areas.size(); ++index)
        areas[index] *= map.voxel_volume() / length(step_in_world(map, neighbour_steps()[index])) / mean_cosine;
    const double grain = std::max(std::ranges::max(areas) * 0x1p-40, std::numeric_limits<double>::min());
    area_unit = grain / 32;

    for (unsigned pattern = 0; pattern < area.size(); ++pattern) {
        euler_eighths[pattern] = euler_eighths_of(pattern);
        for (std::size_t index = 0; index < areas.size(); ++index) {
            const Index3 step = neighbour_steps()[index];
            // Four cells share a pair of voxels along an axis, and two a pair across a face.
            const std::int64_t quarters = std::llround(areas[index] / grain) << (axes_moved(step) - 1);
            for_each_voxel(cell_voxels & Box{-step, Index3::all(1) - step}, [&](Index3 voxel) {
                if (has_voxel(pattern, voxel) != has_voxel(pattern, voxel + step)) area[pattern] += quarters;
            });
        }
    }
}

} // namespace voxflow::plugins::labels

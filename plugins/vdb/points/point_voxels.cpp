#include "vdb/points/point_voxels.hpp"

#include <voxflow/core/work.hpp>

#include <xxhash.h>

#include <cmath>
#include <tuple>

namespace voxflow::plugins::vdb {
namespace {

constexpr std::size_t points_per_voxel = 8;
/// OpenVDB refuses voxels whose side is much below this power of two.
constexpr int least_exponent = -15;
/// Indices stay below this power of two.
constexpr int index_bits = 29;

bool has_place(Vec3 position) {
    return std::isfinite(position.x) && std::isfinite(position.y) && std::isfinite(position.z);
}

Index3 voxel_of_point(Vec3 position, double voxel_size) {
    const auto nearest = [&](int axis) { return int(std::floor(position[axis] / voxel_size + 0.5)); };
    return {nearest(0), nearest(1), nearest(2)};
}

/// Tells whether the points take at most `most` voxels. It counts their hashes, and so a few too few.
bool fit_in_voxels(std::span<const Vec3> positions, double voxel_size, std::size_t most) {
    check_cancelled();
    std::vector<bool> is_seen(32 * most + 4096);
    std::size_t count = 0;
    for (const Vec3 position : positions) {
        if (!has_place(position)) continue;
        const Index3 voxel = voxel_of_point(position, voxel_size);
        auto seen = is_seen[XXH3_64bits(&voxel, sizeof voxel) % is_seen.size()];
        if (!seen && ++count > most) return false;
        seen = true;
    }
    return true;
}

} // namespace

double voxel_size_for_points(std::span<const Vec3> positions) {
    double reach = 0;
    for (const Vec3 position : positions)
        if (has_place(position))
            reach = std::max({reach, std::abs(position.x), std::abs(position.y), std::abs(position.z)});
    if (reach == 0) return 1;
    // At the upper exponent all points are in one voxel.
    int low = std::max(least_exponent, std::ilogb(reach) + 1 - index_bits), high = std::ilogb(reach) + 2;
    const std::size_t most = std::max(points_per_voxel, positions.size() / points_per_voxel);
    while (low < high) {
        const int middle = low + (high - low) / 2;
        if (fit_in_voxels(positions, std::ldexp(1, middle), most)) high = middle;
        else low = middle + 1;
    }
    return std::ldexp(1, low);
}

std::vector<PointInVoxel> points_by_voxel(std::span<const Vec3> positions, double voxel_size) {
    std::vector<PointInVoxel> points;
    points.reserve(positions.size());
    for (std::size_t vertex = 0; vertex < positions.size(); ++vertex) {
        if (!has_place(positions[vertex])) continue;
        const Index3 voxel = voxel_of_point(positions[vertex], voxel_size);
        const Index3 origin{voxel.x & ~7, voxel.y & ~7, voxel.z & ~7}, within = voxel - origin;
        points.push_back({origin, std::uint32_t((within.x * 8 + within.y) * 8 + within.z), VertexIndex(vertex)});
    }
    std::ranges::sort(points, {}, [](const PointInVoxel& point) {
        return std::tuple(point.leaf_origin.x, point.leaf_origin.y, point.leaf_origin.z, point.voxel, point.vertex);
    });
    return points;
}

} // namespace voxflow::plugins::vdb

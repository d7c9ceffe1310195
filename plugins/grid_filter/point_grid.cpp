#include "grid_filter/point_grid.hpp"

#include <voxflow/core/error.hpp>

namespace voxflow::plugins::grid_filter {

Mesh point_grid(const Extent& box, Vec3 spacing) {
    if (box.empty()) return Mesh();
    Vec3 rows;
    for (int axis = 0; axis < 3; ++axis) {
        // The slack makes 0.3 / 0.1 come out as 3, wherever the box lies.
        const double slack = 0x1p-50 * std::max(-box.min[axis], box.max[axis]);
        rows[axis] = std::floor((box.max[axis] - box.min[axis] + slack) / spacing[axis]) + 1;
    }
    if (!(rows.x * rows.y * rows.z <= Mesh::max_vertices))
        throw Error("this spacing gives {:.3g} points, which is past the limit of {}", rows.x * rows.y * rows.z,
                    Mesh::max_vertices);
    const auto width = std::size_t(rows.x), height = std::size_t(rows.y), count = width * height * std::size_t(rows.z);
    const auto point = [=, centre = box.center()](std::size_t index) {
        const std::size_t row = index / width, slice = row / height;
        const Vec3 place = Vec3{double(index % width), double(row % height), double(slice)} - (rows - Vec3::all(1)) / 2;
        return centre + Vec3{place.x * spacing.x, place.y * spacing.y, place.z * spacing.z};
    };
    constexpr std::size_t chunk_size = 1 << 15;
    std::vector<MeshCounts> counts;
    for (std::size_t first = 0; first < count; first += chunk_size)
        counts.push_back({std::min(chunk_size, count - first)});
    return Mesh::chunked(counts, {point(0), point(count - 1)}, {}, [=](std::size_t chunk) {
        MeshPart part;
        for (std::size_t index = chunk * chunk_size; index < std::min(count, (chunk + 1) * chunk_size); ++index)
            part.data.points.push_back(point(index));
        return part;
    });
}

} // namespace voxflow::plugins::grid_filter

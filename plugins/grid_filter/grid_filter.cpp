#include "grid_filter/grid_filter.hpp"

#include <voxflow/core/error.hpp>
#include <voxflow/core/work.hpp>
#include <voxflow/geometry/mesh_builder.hpp>
#include <voxflow/geometry/topology.hpp>

namespace voxflow::plugins::grid_filter {
namespace {

/// `outward` is -1 for a mesh that is inside out, else 1.
bool is_kept(Vec3 point, const InsideTest& solid, const FilterOptions& options, double outward) {
    if (options.method == Method::exact)
        return solid.contains(point) == options.keep_inside &&
               (options.margin == 0 || !solid.tree().nearest(point, options.margin));
    const auto hit = solid.tree().nearest(point);
    if (!hit) return !options.keep_inside;
    const bool inside = dot(point - hit->point, solid.triangles().area_vector(hit->triangle)) * outward < 0;
    return inside == options.keep_inside && hit->distance >= options.margin;
}

/// A chunk's points that are kept.
MeshData kept_of(const MeshChunk& chunk, const InsideTest& solid, const FilterOptions& options, double outward) {
    const MeshData& data = chunk.data();
    MeshData kept = as_point_cloud(data.layout());
    std::vector<std::size_t> chosen;
    for (std::size_t vertex = chunk.begin.vertices; vertex < chunk.end.vertices; ++vertex) {
        if (vertex % 256 == 0) check_cancelled();
        if (is_kept(data.points[vertex], solid, options, outward)) chosen.push_back(vertex);
    }
    for (const std::size_t vertex : chosen) kept.points.push_back(data.points[vertex]);
    for (Attribute& attribute : kept.attributes) {
        const Attribute& source = *data.attribute(attribute.name, Domain::vertex);
        for (const std::size_t vertex : chosen) std::ranges::copy(source[vertex], std::back_inserter(attribute.values));
    }
    auto target = kept.groups.begin();
    for (const Group& group : data.groups) {
        if (group.domain != Domain::vertex) continue;
        for (const std::size_t member : chunk.members(group))
            if (const auto found = std::ranges::lower_bound(chosen, member); found != chosen.end() && *found == member)
                target->members.push_back(std::size_t(found - chosen.begin()));
        ++target;
    }
    return kept;
}

} // namespace

Mesh point_grid(const Extent& box, Vec3 spacing) {
    if (box.empty()) return Mesh();
    Vec3 rows;
    for (int axis = 0; axis < 3; ++axis) {
        const double slack =
            0x1p-50 * std::max(-box.min[axis], box.max[axis]); // so that 0.3 / 0.1 is 3, wherever the box lies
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
    constexpr std::size_t chunk = 1 << 15;
    std::vector<MeshCounts> counts;
    for (std::size_t first = 0; first < count; first += chunk) counts.push_back({std::min(chunk, count - first)});
    return Mesh::chunked(counts, {point(0), point(count - 1)}, {}, [=](std::size_t index) {
        MeshPart part;
        for (std::size_t next = index * chunk; next < std::min(count, (index + 1) * chunk); ++next)
            part.data.points.push_back(point(next));
        return part;
    });
}

MeshData filter_inside(const Mesh& points, const InsideTest& solid, const FilterOptions& options) {
    const double outward = options.method == Method::normal && is_inside_out(solid.triangles().mesh()) ? -1 : 1;
    MeshData kept = as_point_cloud(points.layout());
    in_order(
        points.chunk_count(), [&](std::size_t index) { return kept_of(points.chunk(index), solid, options, outward); },
        [&](const MeshData& part) { append_mesh(kept, part); });
    return kept;
}

} // namespace voxflow::plugins::grid_filter

#include "grid_filter/filter_inside.hpp"

#include <voxflow/core/work.hpp>
#include <voxflow/geometry/mesh_builder.hpp>
#include <voxflow/geometry/topology.hpp>

namespace voxflow::plugins::grid_filter {
namespace {

/// Returns whether a point passes the filter. `outward` is -1 for a mesh that is inside out, and 1 for any other.
bool is_kept(Vec3 point, const InsideTest& solid, const FilterOptions& options, double outward) {
    if (options.method == Method::exact)
        return solid.contains(point) == options.keep_inside &&
               (options.margin == 0 || !solid.tree().nearest(point, options.margin));
    const auto hit = solid.tree().nearest(point);
    if (!hit) return !options.keep_inside;
    const bool inside = dot(point - hit->point, solid.triangles().area_vector(hit->triangle)) * outward < 0;
    return inside == options.keep_inside && hit->distance >= options.margin;
}

/// Returns the points of a chunk that pass the filter, with their attributes and groups.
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

MeshData filter_inside(const Mesh& points, const InsideTest& solid, const FilterOptions& options) {
    const double outward = options.method == Method::normal && is_inside_out(solid.triangles().mesh()) ? -1 : 1;
    MeshData kept = as_point_cloud(points.layout());
    in_order(
        points.chunk_count(), [&](std::size_t index) { return kept_of(points.chunk(index), solid, options, outward); },
        [&](const MeshData& part) { append_mesh(kept, part); });
    return kept;
}

} // namespace voxflow::plugins::grid_filter

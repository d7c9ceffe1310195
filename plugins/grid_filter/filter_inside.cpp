#include "grid_filter/filter_inside.hpp"

#include <voxflow/core/work.hpp>
#include <voxflow/geometry/mesh_builder.hpp>
#include <voxflow/geometry/topology.hpp>
#include <voxflow/storage/store.hpp>

#include <numeric>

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

/// Holds the points of one chunk that pass the filter.
struct KeptPoints {
    std::vector<Vec3> points;
    std::vector<std::vector<double>> values;       ///< Each attribute of the vertices has a list.
    std::vector<std::vector<std::size_t>> members; ///< Each group of vertices has a list.

    auto fields() { return std::tie(points, values, members); }
};

KeptPoints kept_of(const MeshChunk& chunk, const InsideTest& solid, const FilterOptions& options, double outward) {
    const MeshData& data = chunk.data();
    std::vector<std::size_t> chosen;
    for (std::size_t vertex = chunk.begin.vertices; vertex < chunk.end.vertices; ++vertex) {
        if (vertex % 256 == 0) check_cancelled();
        if (is_kept(data.points[vertex], solid, options, outward)) chosen.push_back(vertex);
    }
    KeptPoints kept;
    kept.points.reserve(chosen.size());
    for (const std::size_t vertex : chosen) kept.points.push_back(data.points[vertex]);
    for (const Attribute& attribute : data.attributes) {
        if (attribute.domain != Domain::vertex) continue;
        auto& values = kept.values.emplace_back();
        values.reserve(chosen.size() * std::size_t(attribute.width));
        for (const std::size_t vertex : chosen) std::ranges::copy(attribute[vertex], std::back_inserter(values));
    }
    for (const Group& group : data.groups) {
        if (group.domain != Domain::vertex) continue;
        auto& members = kept.members.emplace_back();
        for (const std::size_t member : chunk.members(group))
            if (const auto found = std::ranges::lower_bound(chosen, member); found != chosen.end() && *found == member)
                members.push_back(std::size_t(found - chosen.begin()));
    }
    return kept;
}

MeshPart part_of(KeptPoints kept, MeshData layout, const std::string& group) {
    MeshPart part{std::move(layout)};
    part.data.points = std::move(kept.points);
    for (std::size_t index = 0; index < kept.values.size(); ++index)
        part.data.attributes[index].values = std::move(kept.values[index]);
    for (std::size_t index = 0; index < kept.members.size(); ++index)
        part.data.groups[index].members = std::move(kept.members[index]);
    if (group.empty()) return part;
    auto& members = part.data.ensure_group(group, Domain::vertex).members;
    members.resize(part.data.points.size());
    std::iota(members.begin(), members.end(), std::size_t{0});
    return part;
}

} // namespace

Mesh filter_inside(const Mesh& points, const std::shared_ptr<const Solid>& solid, const FilterOptions& options) {
    const double outward = options.method == Method::normal && is_inside_out(solid->mesh.whole()) ? -1 : 1;
    const Store<KeptPoints> store(points.chunk_count(), [=](std::size_t index) {
        return kept_of(points.chunk(index), solid->test, options, outward);
    });

    struct Summary {
        std::size_t entry, count;
        Extent extent = {};
    };
    std::vector<MeshCounts> counts;
    std::vector<std::size_t> entry_of;
    Extent extent;
    in_order(
        points.chunk_count(),
        [&](std::size_t index) {
            const auto kept = store[index];
            Summary summary{index, kept->points.size()};
            for (const Vec3& point : kept->points) summary.extent.add(point);
            return summary;
        },
        [&](const Summary& summary) {
            if (summary.count == 0) return;
            counts.push_back({summary.count});
            entry_of.push_back(summary.entry);
            extent.add(summary.extent);
        });

    MeshData layout = as_point_cloud(points.layout());
    if (!options.group.empty()) layout.ensure_group(options.group, Domain::vertex);
    return Mesh::chunked(counts, extent, layout, [store, entry_of, layout, group = options.group](std::size_t chunk) {
        return part_of(*store[entry_of[chunk]], layout, group);
    });
}

} // namespace voxflow::plugins::grid_filter

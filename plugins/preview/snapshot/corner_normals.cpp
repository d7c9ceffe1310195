#include "preview/snapshot/corner_normals.hpp"

#include "preview/scene/scene.hpp"

#include <voxflow/core/work.hpp>

#include <numeric>

namespace voxflow::plugins::preview {
namespace {

constexpr std::size_t grain = 1 << 14;

struct Facet {
    Float3 normal;
    float area = 0;
};

std::vector<Facet> facets_of(const Figure& figure) {
    const Frame frame(figure.extent);
    std::vector<Facet> facets(figure.triangle_count());
    parallel_ranges(facets.size(), grain, [&](std::size_t begin, std::size_t end) {
        for (std::size_t triangle = begin; triangle < end; ++triangle) {
            const Vec3 first = figure.corner(triangle, 0);
            const Vec3 area = cross((figure.corner(triangle, 1) - first) / frame.scale,
                                    (figure.corner(triangle, 2) - first) / frame.scale);
            facets[triangle] = {to_floats(normalized(area)), float(length(area))};
        }
    });
    return facets;
}

std::vector<Float3> smoothed_normals(const Figure& figure) {
    constexpr double crease_cosine = 0.643;
    // The work at a vertex is quadratic in its triangles, so a vertex with more than this is shaded flat.
    constexpr std::size_t most_neighbours = 64;
    const auto& corners = figure.mesh.corners;
    const std::vector<Facet> facets = facets_of(figure);

    // A counting sort lists the corners by vertex. Those of vertex v stand from `starts[v]` to before `starts[v + 1]`.
    std::vector<std::uint32_t> starts(figure.mesh.points.size() + 1), by_vertex(corners.size());
    for (const VertexIndex vertex : corners) ++starts[vertex];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    for (std::uint32_t corner = 0; corner < corners.size(); ++corner) by_vertex[--starts[corners[corner]]] = corner;

    std::vector<Float3> normals(corners.size());
    parallel_ranges(figure.mesh.points.size(), grain, [&](std::size_t begin, std::size_t end) {
        for (std::size_t vertex = begin; vertex < end; ++vertex) {
            const std::span around(by_vertex.data() + starts[vertex], by_vertex.data() + starts[vertex + 1]);
            for (const std::uint32_t corner : around) {
                normals[corner] = facets[corner / 3].normal;
                if (around.size() > most_neighbours) continue;
                Vec3 sum;
                for (const std::uint32_t other : around) {
                    const Vec3 normal = to_doubles(facets[other / 3].normal);
                    if (dot(normal, to_doubles(normals[corner])) > crease_cosine)
                        sum += normal * facets[other / 3].area;
                }
                normals[corner] = to_floats(normalized(sum));
            }
        }
    });
    return normals;
}

} // namespace

std::vector<Float3> corner_normals(const Figure& figure) {
    const Attribute* given = figure.attribute("normal");
    if (given == nullptr || given->width != 3) return smoothed_normals(figure);
    std::vector<Float3> normals(figure.mesh.corners.size());
    for (std::size_t corner = 0; corner < normals.size(); ++corner) {
        const std::span<const double> value = (*given)[figure.element_at(given->domain, corner)];
        const Vec3 normal = normalized({value[0], value[1], value[2]});
        if (is_finite(normal)) normals[corner] = to_floats(normal);
    }
    return normals;
}

} // namespace voxflow::plugins::preview

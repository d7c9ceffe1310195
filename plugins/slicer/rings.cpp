#include "slicer/rings.hpp"

#include <unordered_map>

namespace voxflow::plugins::slicer {

std::vector<Edge> net_edges(std::vector<Edge> edges) {
    std::vector<Edge> reversed, net;
    for (const auto& [from, to] : edges) reversed.emplace_back(to, from);
    std::ranges::sort(edges);
    std::ranges::sort(reversed);
    std::ranges::set_difference(edges, reversed, std::back_inserter(net));
    return net;
}

Rings rings_of(const std::vector<Edge>& edges) {
    // A path follows unused edges. When it meets itself, the loop becomes a ring, and at a dead end it steps back.
    struct Stop {
        std::size_t next_edge;        ///< This is the first unused edge that leaves the vertex.
        std::size_t place = SIZE_MAX; ///< This is the vertex's position on the path, if it is on it.
    };
    std::unordered_map<VertexIndex, Stop> stops;
    for (std::size_t index = 0; index < edges.size(); ++index) stops.try_emplace(edges[index].first, Stop{index});
    Rings rings;
    std::vector<VertexIndex> path;
    const auto shorten_to = [&](std::size_t size) {
        while (path.size() > size) {
            stops.at(path.back()).place = SIZE_MAX;
            path.pop_back();
        }
    };
    for (const Edge& first : edges) {
        path.push_back(first.first);
        stops.at(first.first).place = 0;
        while (!path.empty()) {
            std::size_t& edge = stops.at(path.back()).next_edge;
            if (edge == edges.size() || edges[edge].first != path.back()) {
                shorten_to(path.size() - 1);
                continue;
            }
            const auto next = stops.find(edges[edge].second);
            ++edge;
            if (next == stops.end()) continue;
            if (const std::size_t place = next->second.place; place != SIZE_MAX) {
                rings.add(std::span(path).subspan(place));
                shorten_to(place + 1);
            } else {
                next->second.place = path.size();
                path.push_back(next->first);
            }
        }
    }
    return rings;
}

std::vector<Edge> edges_in_plane(const Cut& cut, const Cut::Half& half) {
    std::vector<Edge> edges;
    for (const Cut::Polygon& polygon : half.polygons)
        for (std::size_t corner = 0; corner < polygon.vertices.size(); ++corner) {
            const VertexIndex from = polygon.vertices[corner],
                              to = polygon.vertices[(corner + 1) % polygon.vertices.size()];
            if (cut.side_of(from) == 0 && cut.side_of(to) == 0) edges.emplace_back(from, to);
        }
    return edges;
}

} // namespace voxflow::plugins::slicer

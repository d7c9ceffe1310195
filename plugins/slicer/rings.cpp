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
    struct Stop {
        std::size_t next_edge;
        std::size_t place = SIZE_MAX; ///< on the path
    };
    std::unordered_map<VertexIndex, Stop> stops;
    for (std::size_t index = 0; index < edges.size(); ++index) stops.try_emplace(edges[index].first, Stop{index});
    Rings rings;
    std::vector<VertexIndex> path;
    const auto shorten_to = [&](std::size_t size) {
        for (; path.size() > size; path.pop_back()) stops.at(path.back()).place = SIZE_MAX;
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
            const auto next = stops.find(edges[edge++].second);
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

std::vector<Edge> level_edges(const Cut& cut, const Cut::Half& half) {
    std::vector<Edge> edges;
    for (const Cut::Piece& piece : half.pieces)
        for (std::size_t corner = 0; corner < piece.vertices.size(); ++corner) {
            const VertexIndex from = piece.vertices[corner], to = piece.vertices[(corner + 1) % piece.vertices.size()];
            if (cut.side_of(from) == 0 && cut.side_of(to) == 0) edges.emplace_back(from, to);
        }
    return edges;
}

} // namespace voxflow::plugins::slicer

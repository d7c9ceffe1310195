#pragma once

#include "slicer/cut.hpp"

namespace voxflow::plugins::slicer {

using Edge = std::pair<VertexIndex, VertexIndex>;

/// Closed chains of vertices.
struct Rings {
    std::vector<VertexIndex> vertices;
    std::vector<std::size_t> starts{0}; ///< of each ring, and then the end

    std::size_t size() const { return starts.size() - 1; }
    std::span<const VertexIndex> operator[](std::size_t ring) const {
        return std::span(vertices).subspan(starts[ring], starts[ring + 1] - starts[ring]);
    }
    void add(std::span<const VertexIndex> ring) {
        vertices.insert(vertices.end(), ring.begin(), ring.end());
        starts.push_back(vertices.size());
    }
};

/// The edges that are left when opposite ones have cancelled, sorted.
std::vector<Edge> net_edges(std::vector<Edge> edges);

/// Chains sorted edges by their vertices' numbers into rings that visit no vertex twice. Edges that close none are left
/// out.
Rings rings_of(const std::vector<Edge>& edges);

/// The sides of a half's pieces that lie in the plane.
std::vector<Edge> level_edges(const Cut& cut, const Cut::Half& half);

/// Drops the points of the rings that shape neither the cap nor the wall, from the rings and from the half's pieces.
void simplify(const Cut& cut, Cut::Half& half, Rings& rings);

} // namespace voxflow::plugins::slicer

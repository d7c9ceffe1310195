#pragma once

#include "slicer/cut.hpp"

namespace voxflow::plugins::slicer {

using Edge = std::pair<VertexIndex, VertexIndex>;

/// Holds closed chains of vertices, one after another.
struct Rings {
    std::vector<VertexIndex> vertices;
    std::vector<std::size_t> starts{0}; ///< This has the start of each ring, and then the end of the last.

    std::size_t size() const { return starts.size() - 1; }
    std::span<const VertexIndex> operator[](std::size_t ring) const {
        return std::span(vertices).subspan(starts[ring], starts[ring + 1] - starts[ring]);
    }
    void add(std::span<const VertexIndex> ring) {
        vertices.insert(vertices.end(), ring.begin(), ring.end());
        starts.push_back(vertices.size());
    }
};

/// Returns the edges that are left when opposite ones have cancelled, in sorted order.
std::vector<Edge> net_edges(std::vector<Edge> edges);

/// Chains sorted edges by their vertices' numbers into rings that visit no vertex twice. Edges that close none are left
/// out.
Rings rings_of(const std::vector<Edge>& edges);

/// Returns the edges of a half's polygons that lie in the plane.
std::vector<Edge> edges_in_plane(const Cut& cut, const Cut::Half& half);

} // namespace voxflow::plugins::slicer

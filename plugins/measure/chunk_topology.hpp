#pragma once

#include <voxflow/core/disjoint_sets.hpp>
#include <voxflow/mesh/mesh.hpp>

namespace voxflow::plugins::measure {

/// Finds whether a chunked mesh is closed, and counts its components, while holding only what crosses chunks. A vertex
/// is *shared* if some chunk borrows it. Only an edge between two shared vertices can have faces in several chunks, and
/// only a component with a shared vertex can reach beyond its chunk.
class ChunkTopology {
public:
    /// This is all that a chunk cannot settle by itself. Shared vertices go by their place among all shared ones.
    struct Summary {
        bool closed = true;         ///< This tells of the edges that lie in this chunk alone.
        std::size_t components = 0; ///< This counts those without a shared vertex.
        std::vector<std::pair<VertexIndex, VertexIndex>> sides = {};
        /// Each shared vertex that a face uses is paired with the first shared vertex of its component in the chunk.
        std::vector<std::pair<VertexIndex, VertexIndex>> joins = {};
    };

    /// Reads all chunks once, to learn which vertices are shared.
    explicit ChunkTopology(const Mesh& mesh);

    /// Several threads may call this at once, and while another calls `add`.
    Summary summary_of(const MeshChunk& chunk) const;
    /// Takes the summaries of all chunks, in their order.
    void add(const Summary& summary);

    bool closed() const { return closed_; }
    std::size_t components() const { return components_; }

private:
    std::vector<VertexIndex> places_of(const MeshChunk& chunk) const;

    std::vector<VertexIndex> shared_;       ///< These are the shared vertices, in rising order.
    std::vector<std::uint32_t> last_chunk_; ///< No later chunk has the shared vertex.
    /// Each chunk has a list of the sides whose edges no later chunk can have.
    std::vector<std::vector<std::pair<VertexIndex, VertexIndex>>> waiting_sides_;
    DisjointSets<VertexIndex> sets_{0};
    std::vector<bool> used_;
    std::size_t chunks_added_ = 0, components_ = 0;
    bool closed_ = true;
};

} // namespace voxflow::plugins::measure

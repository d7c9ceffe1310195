#pragma once

#include <voxflow/mesh_data.hpp>

#include <functional>
#include <memory>

namespace voxflow {

struct MeshCounts {
    std::size_t vertices = 0, faces = 0, corners = 0;

    /// How many triangles the faces would make.
    std::size_t triangles() const { return corners - 2 * faces; }

    friend MeshCounts operator+(const MeshCounts& a, const MeshCounts& b) {
        return {a.vertices + b.vertices, a.faces + b.faces, a.corners + b.corners};
    }
    friend bool operator==(const MeshCounts&, const MeshCounts&) = default;
};

/// A stretch of a mesh's vertices and one of its faces, as a mesh that stands alone. Its own vertices come first.
/// After them come copies of those that its faces use and other chunks own.
struct MeshChunk {
    MeshData data;
    std::vector<VertexIndex> borrowed; ///< the number in the whole mesh of each copy
    MeshCounts before;                 ///< what earlier chunks hold; `Mesh::chunk` fills it in

    std::size_t own_vertices() const { return data.points.size() - borrowed.size(); }
    /// The number in the whole mesh of one of the chunk's vertices.
    VertexIndex global(VertexIndex vertex) const {
        return vertex < own_vertices() ? VertexIndex(before.vertices + vertex) : borrowed[vertex - own_vertices()];
    }
};

/// An immutable polygon mesh or point cloud. Writers take it chunk by chunk, so it need never be in memory whole.
class Mesh {
public:
    static constexpr std::string_view type_name = "mesh";
    static constexpr std::size_t max_vertices = 0xffffffff;

    /// Throws if the arrays do not fit together.
    explicit Mesh(MeshData data = {});

    /// A mesh whose chunks are made on demand. `counts` has each chunk's own elements, `layout` is a mesh without
    /// elements that names the attributes and groups of every chunk, and `make` must be pure, like a volume's recipe.
    static Mesh chunked(const std::vector<MeshCounts>& counts, const Extent& extent, MeshData layout,
                        std::function<MeshChunk(std::size_t)> make);

    const MeshCounts& counts() const;
    const Extent& extent() const;
    /// The attributes and groups, without their values.
    const MeshData& layout() const;

    std::size_t chunk_count() const;
    MeshChunk chunk(std::size_t index) const;

    /// All of the mesh, put together once.
    const MeshData& whole() const;

private:
    struct State;
    explicit Mesh(std::shared_ptr<State> state) : state_(std::move(state)) {}
    std::shared_ptr<State> state_;
};

} // namespace voxflow

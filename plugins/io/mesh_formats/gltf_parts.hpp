#pragma once

#include <voxflow/mesh/mesh.hpp>

namespace voxflow::plugins::io {

/// A mesh as glTF can hold it: with attributes only on its vertices, and its elements sorted by material.
struct GltfParts {
    struct Primitive {
        std::size_t indices = 0; ///< three for a triangle, or one for a point
        std::vector<std::string> groups;
    };

    Mesh mesh;
    bool points = false;
    std::vector<Attribute> attributes; ///< those of the mesh to write, without values
    std::vector<Primitive> primitives;
    /// Of all primitives. Empty if they are just the mesh's triangles or points, which then stream.
    std::vector<VertexIndex> indices;
};

/// Takes the mesh whole only if it has groups, or shading on its corners or faces.
GltfParts gltf_parts(const Mesh& mesh);

} // namespace voxflow::plugins::io

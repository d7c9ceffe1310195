#pragma once

#include <voxflow/mesh/mesh.hpp>

namespace voxflow::plugins::io {

/// This is a mesh as glTF can hold it, with attributes only on its vertices and with its elements sorted by material.
struct GltfParts {
    struct Primitive {
        /// The primitive has this many indices: three for each triangle, or one for each point.
        std::size_t indices = 0;
        std::vector<std::string> groups;
    };

    Mesh mesh;
    bool points = false;
    /// These are the attributes to write, without their values.
    std::vector<Attribute> attributes;
    std::vector<Primitive> primitives;
    /// These are the indices of all primitives. They are left empty if they would be just the mesh's own triangles or
    /// points, which are then written chunk by chunk.
    std::vector<VertexIndex> indices;
};

/// Prepares a mesh for glTF. It holds the whole mesh in memory only if that has groups, or has normals, UVs or colours
/// on its corners or faces.
GltfParts gltf_parts(const Mesh& mesh);

} // namespace voxflow::plugins::io

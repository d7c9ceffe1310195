#pragma once

#include "preview/scene/scene.hpp"
#include "support/support.hpp"

namespace voxflow::test {

/// Returns a square of `cells` x `cells` quads that reaches from -1 to 1 in the plane at height `z`.
inline MeshData sheet_of(VertexIndex cells, double z = 0) {
    MeshData sheet;
    const VertexIndex row = cells + 1;
    for (VertexIndex y = 0; y < row; ++y)
        for (VertexIndex x = 0; x < row; ++x) {
            sheet.points.push_back({2.0 * x / cells - 1, 2.0 * y / cells - 1, z});
            const VertexIndex last = y * row + x;
            if (x > 0 && y > 0) sheet.add_face({last - row - 1, last - row, last, last - 1});
        }
    return sheet;
}

inline MeshData cloud_of(std::vector<Vec3> points) {
    MeshData cloud;
    cloud.points = std::move(points);
    return cloud;
}

inline plugins::preview::Scene scene_with(const std::vector<MeshData>& meshes,
                                          const plugins::preview::SceneOptions& options = {}) {
    std::vector<plugins::preview::NamedMesh> inputs;
    for (const MeshData& mesh : meshes) inputs.push_back({"input", Mesh(mesh)});
    return plugins::preview::scene_of(inputs, options);
}

} // namespace voxflow::test

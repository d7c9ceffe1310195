#pragma once

#include "marching_cubes/marching_cubes.hpp"
#include "support/support.hpp"

#include <set>

namespace voxflow::test {

using Point = std::array<double, 3>;

inline Point point_of(Vec3 point) { return {point.x, point.y, point.z}; }

/// Returns the triangles by position, in an order that does not depend on the numbering.
inline std::multiset<std::array<Point, 3>> shape_of(const MeshData& mesh) {
    std::multiset<std::array<Point, 3>> triangles;
    for (std::size_t face = 0; face < mesh.face_count(); ++face) {
        const auto at = [&](std::size_t corner) { return point_of(mesh.points[mesh.face(face)[corner % 3]]); };
        triangles.insert(std::min(
            {std::array{at(0), at(1), at(2)}, std::array{at(1), at(2), at(3)}, std::array{at(2), at(3), at(4)}}));
    }
    return triangles;
}

/// Returns the distances to a ball of radius 11.3 about the origin.
inline Block ball() {
    return block_of(Box{{}, {}}.grown(14), SampleType::float32, [](Index3 at) { return length(to_vec3(at)) - 11.3; });
}

/// Lowers the limit on a chunk's vertices at random, so that bricks are cut into portions.
inline plugins::marching_cubes::SurfaceOptions in_small_chunks(plugins::marching_cubes::SurfaceOptions options,
                                                               Random& random) {
    options.chunk_vertices = std::size_t{1} << between(random, 0, 12);
    return options;
}

} // namespace voxflow::test

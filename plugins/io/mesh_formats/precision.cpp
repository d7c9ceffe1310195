#include "io/mesh_formats/precision.hpp"

#include <voxflow/core/work.hpp>

#include <atomic>

namespace voxflow::plugins::io {

bool needs_doubles(const Mesh& mesh) {
    const Extent& extent = mesh.extent();
    if (extent.empty()) return false;
    const double tolerance = 1e-6 * extent.diagonal(), farthest = length(highest(-extent.min, extent.max));
    // Rounding moves no vertex further than this, so most meshes need no look at their vertices.
    const double worst = std::max(farthest * 0x1p-24, double(std::numeric_limits<float>::denorm_min()));
    if (worst <= tolerance && farthest < double(std::numeric_limits<float>::max())) return false;
    std::atomic<bool> moved = false;
    parallel_for(mesh.chunk_count(), [&](std::size_t index) {
        if (moved) return;
        const MeshChunk chunk = mesh.chunk(index);
        for (const Vec3& point : std::span(chunk.data().points).subspan(chunk.begin.vertices, chunk.counts().vertices))
            if (!(length(point - Vec3{double(float(point.x)), double(float(point.y)), double(float(point.z))}) <=
                  tolerance))
                moved = true;
    });
    return moved;
}

} // namespace voxflow::plugins::io

#include "mesh/transform.hpp"

#include <voxflow/core/error.hpp>
#include <voxflow/core/work.hpp>
#include <voxflow/geometry/mesh_builder.hpp>
#include <voxflow/mesh/chunks.hpp>

namespace voxflow::plugins::mesh {
namespace {

/// Returns whether a map takes each axis along an axis, and so a box to a box.
bool keeps_axes(const Affine& map) {
    return std::ranges::all_of(map.axes,
                               [](Vec3 axis) { return int(axis.x != 0) + int(axis.y != 0) + int(axis.z != 0) == 1; });
}

Extent extent_after(const Mesh& mesh, const Affine& map) {
    Extent extent;
    if (keeps_axes(map) && map.determinant() != 0) {
        extent.add(map.to_world(mesh.extent().min));
        extent.add(map.to_world(mesh.extent().max));
        return extent;
    }
    in_order(
        mesh.chunk_count(),
        [&](std::size_t index) {
            const MeshChunk chunk = mesh.chunk(index);
            Extent part;
            for (std::size_t vertex = chunk.begin.vertices; vertex < chunk.end.vertices; ++vertex)
                part.add(map.to_world(chunk.data().points[vertex]));
            return part;
        },
        [&](const Extent& part) { extent.add(part); });
    return extent;
}

} // namespace

Mesh transformed(const Mesh& mesh, const Affine& map) {
    if (map == Affine{}) return mesh;
    if (!is_worth_streaming(mesh)) {
        MeshData data = whole_to_work_on(mesh, 1, 0);
        transform_mesh(data, map);
        return Mesh(std::move(data));
    }
    const Extent extent = extent_after(mesh, map);
    if (extent.empty() || !std::isfinite(extent.diagonal()))
        throw Error("a mesh's coordinates are not finite, or too large to measure");
    return map_chunks(mesh, extent, [map](MeshData& data) { transform_mesh(data, map); });
}

LengthUnit unit_after(LengthUnit unit, Vec3 scale) {
    const Vec3 size = highest(scale, -scale);
    if (size != Vec3::all(size.x)) return unit;
    for (const LengthUnit target : {LengthUnit::mm, LengthUnit::m}) {
        // The slack allows for the rounding of a factor that an expression has worked out.
        const double factor = conversion_factor(unit, target);
        if (factor < 1 && std::abs(size.x - factor) <= 1e-14 * factor) return target;
    }
    return unit;
}

} // namespace voxflow::plugins::mesh

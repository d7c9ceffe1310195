#include "mesh/mesh_recipe.hpp"

#include <voxflow/core/error.hpp>
#include <voxflow/core/work.hpp>
#include <voxflow/mesh/chunks.hpp>

namespace voxflow {
namespace {

detail::MeshRecipe checked_recipe(const Mesh& mesh) {
    auto recipe = detail::MeshRecipe::of(mesh);
    if (!recipe) throw Error("this mesh is held whole, and not made chunk by chunk; ask is_chunked first");
    return std::move(*recipe);
}

} // namespace

double whole_bytes(const MeshCounts& counts, const MeshData& layout) {
    double bytes = double(counts.vertices) * sizeof(Vec3) + double(counts.corners) * sizeof(VertexIndex);
    if (counts.corners != 3 * counts.faces) bytes += double(counts.faces) * sizeof(std::size_t);
    for (const Attribute& attribute : layout.attributes)
        bytes += double(counts[attribute.domain]) * attribute.width * sizeof(double);
    return bytes;
}

const MeshData& whole_to_work_on(const Mesh& mesh, double copies, double bytes_per_corner) {
    const MeshCounts& counts = mesh.counts();
    require_memory((1 + copies) * whole_bytes(mesh) + bytes_per_corner * double(counts.corners),
                   fmt::format("the work on a whole mesh of {} vertices and {} faces", counts.vertices, counts.faces));
    return mesh.whole();
}

bool is_chunked(const Mesh& mesh) { return detail::MeshRecipe::of(mesh).has_value(); }

std::vector<MeshCounts> chunk_counts(const Mesh& mesh) { return checked_recipe(mesh).counts; }

Mesh map_chunks(const Mesh& mesh, const Extent& extent, std::function<void(MeshData&)> change) {
    const detail::MeshRecipe recipe = checked_recipe(mesh);
    const auto make = [mesh, change = std::move(change)](std::size_t index) {
        MeshPart part = *mesh.chunk(index).part;
        change(part.data);
        return part;
    };
    return Mesh::chunked(recipe.counts, extent, mesh.layout(), make, recipe.places).with_unit(mesh.unit());
}

} // namespace voxflow

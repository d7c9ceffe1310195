#include "measure/measure.hpp"

#include "measure/chunk_topology.hpp"

#include <voxflow/core/disjoint_sets.hpp>
#include <voxflow/core/work.hpp>
#include <voxflow/geometry/topology.hpp>
#include <voxflow/geometry/triangulation.hpp>
#include <voxflow/mesh/chunks.hpp>
#include <voxflow/volume/bricks.hpp>

namespace voxflow::plugins::measure {
namespace {

std::size_t count_components(const MeshData& mesh) {
    DisjointSets<VertexIndex> sets(mesh.points.size());
    std::vector<bool> used(mesh.points.size());
    for_each_side(mesh, [&](std::size_t /*corner*/, VertexIndex a, VertexIndex b) {
        sets.join(a, b);
        used[a] = true;
    });
    return std::move(sets).numbered().count - std::size_t(std::count(used.begin(), used.end(), false));
}

/// Holds twice the area of some faces, and six times their share of the volume.
struct FaceSums {
    double area = 0, volume = 0;

    void add(const FaceSums& other) { *this = {area + other.area, volume + other.volume}; }
};

/// Volumes are measured from the centre, so that a mesh far from the origin keeps its digits.
FaceSums sums_of(const MeshData& mesh, std::size_t index, Vec3 centre) {
    const auto face = mesh.face(index);
    const Vec3 twice_area = area_vector(mesh.points, face);
    return {length(twice_area), dot(twice_area, mesh.points[face[0]] - centre)};
}

MeshMeasures measure_whole(const Mesh& mesh) {
    const MeshData& data = whole_to_work_on(mesh, 0, 10);
    FaceSums sums;
    bool closed = true;
    std::size_t components = 0;
    // The test for closedness runs beside the other measurements.
    parallel_for(2, [&](std::size_t job) {
        if (job == 0) {
            closed = is_closed(data);
            return;
        }
        components = count_components(data);
        const Vec3 centre = mesh.extent().center();
        for (std::size_t face = 0; face < data.face_count(); ++face) sums.add(sums_of(data, face, centre));
    });
    return {sums.area / 2, sums.volume / 6, closed, components};
}

/// The faces are summed one by one in their order, so that the facts do not depend on how a mesh is cut into chunks.
MeshMeasures measure_chunks(const Mesh& mesh) {
    struct Part {
        ChunkTopology::Summary summary;
        std::vector<FaceSums> faces;
    };
    ChunkTopology topology(mesh);
    FaceSums sums;
    const Vec3 centre = mesh.extent().center();
    in_order(
        mesh.chunk_count(),
        [&](std::size_t index) {
            const MeshChunk chunk = mesh.chunk(index);
            Part part{topology.summary_of(chunk), std::vector<FaceSums>(chunk.counts().faces)};
            for (std::size_t face = 0; face < part.faces.size(); ++face)
                part.faces[face] = sums_of(chunk.data(), face, centre);
            return part;
        },
        [&](const Part& part) {
            topology.add(part.summary);
            for (const FaceSums& face : part.faces) sums.add(face);
        });
    return {sums.area / 2, sums.volume / 6, topology.closed(), topology.components()};
}

} // namespace

MeshMeasures measure(const Mesh& mesh) {
    if (mesh.counts().faces == 0) return {};
    return is_chunked(mesh) ? measure_chunks(mesh) : measure_whole(mesh);
}

VolumeMeasures measure(const Volume& volume) {
    VolumeMeasures total;
    reduce_bricks(
        {volume}, {},
        [kind = volume.kind()](const Box&, std::span<const Block> blocks) {
            return VolumeMeasures{count_on(as_mask(blocks[0], kind)), value_range(blocks[0])};
        },
        [&](const VolumeMeasures& part) {
            total.voxels += part.voxels;
            total.values.add(part.values);
        });
    return total;
}

} // namespace voxflow::plugins::measure

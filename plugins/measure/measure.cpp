#include "measure/measure.hpp"

#include <voxflow/core/disjoint_sets.hpp>
#include <voxflow/core/work.hpp>
#include <voxflow/geometry/topology.hpp>
#include <voxflow/geometry/triangulation.hpp>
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

void add_area_and_volume(const MeshData& mesh, Vec3 centre, MeshMeasures& measures) {
    for (std::size_t index = 0; index < mesh.face_count(); ++index) {
        const auto face = mesh.face(index);
        const Vec3 first = mesh.points[face[0]], twice_area = area_vector(mesh.points, face);
        measures.area += length(twice_area);
        // Volumes are measured from the centre, so that a mesh far from the origin keeps its digits.
        measures.volume += dot(twice_area, first - centre);
    }
    measures.area /= 2;
    measures.volume /= 6;
}

} // namespace

MeshMeasures measure(const Mesh& mesh) {
    const MeshData& data = mesh.whole();
    MeshMeasures measures;
    // The test for closedness runs beside the other measurements.
    parallel_for(2, [&](std::size_t job) {
        if (job == 0) {
            measures.closed = is_closed(data);
        } else {
            measures.components = count_components(data);
            add_area_and_volume(data, mesh.extent().center(), measures);
        }
    });
    return measures;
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

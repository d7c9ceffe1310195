#include "measure/measure.hpp"

#include "measure/chunk_topology.hpp"

#include <voxflow/core/disjoint_sets.hpp>
#include <voxflow/core/work.hpp>
#include <voxflow/geometry/topology.hpp>
#include <voxflow/geometry/triangulation.hpp>
#include <voxflow/mesh/chunks.hpp>
#include <voxflow/volume/bricks.hpp>
#include <voxflow/volume/vectors.hpp>

#include <cstring>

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

VolumeMeasures measure_block(const Block& block, Kind kind) {
    return {count_on(as_mask(block, kind)), value_range(block)};
}

/// Returns a block with one row for each of these stored leaves.
Block leaves_as_rows(const SparseBlock& block, std::span<const Index3> cells) {
    Block rows(Box::of_size({SparseBlock::leaf_voxels, int(cells.size()), 1}), block.type());
    const std::size_t bytes = rows.bytes().size() / cells.size();
    for (std::size_t row = 0; row < cells.size(); ++row)
        std::memcpy(&rows.writable_bytes()[row * bytes], block.leaf<Word>(cells[row]), bytes);
    return rows;
}

VolumeMeasures measure_leaves(const SparseBlock& block, Kind kind) {
    if (block.is_whole() || block.uniform()) return measure_block(block.block(), kind);
    VolumeMeasures total;
    std::vector<Index3> inner_leaves;
    // Leaves of one value come in long runs, so the measures of one voxel of the latest value are kept.
    std::optional<double> latest;
    VolumeMeasures of_latest;
    for_each_voxel(block.cells(), [&](Index3 cell) {
        const Box voxels = SparseBlock::tiling.voxels_of(cell) & block.box();
        if (const std::optional<double> value = block.value_of(cell)) {
            if (value != latest) of_latest = measure_block(Block::filled({{}, {}}, block.type(), *value), kind);
            latest = value;
            total.add({of_latest.voxels * voxels.count(), of_latest.values});
        } else if (voxels.count() == SparseBlock::leaf_voxels) {
            inner_leaves.push_back(cell);
        } else {
            total.add(measure_block(block.block(voxels), kind));
        }
    });
    if (!inner_leaves.empty()) total.add(measure_block(leaves_as_rows(block, inner_leaves), kind));
    return total;
}

} // namespace

MeshMeasures measure(const Mesh& mesh) {
    if (mesh.counts().faces == 0) return {};
    return is_chunked(mesh) ? measure_chunks(mesh) : measure_whole(mesh);
}

VolumeMeasures measure(const Volume& volume) {
    const std::vector<Volume> numbers{volume.kind() == Kind::vector ? magnitude(volume) : volume};
    VolumeMeasures total;
    reduce_bricks(
        plan_bricks(numbers),
        [&](const Brick& brick) {
            return brick.tile ? measure_block(read_brick(numbers, brick).front(), volume.kind())
                              : measure_leaves(numbers.front().read_leaves(brick.box), volume.kind());
        },
        [&](const VolumeMeasures& part) { total.add(part); });
    return total;
}

} // namespace voxflow::plugins::measure

#include "level_sets/surfaces/adaptive_mesh.hpp"

#include "level_sets/float_grid.hpp"

#include <voxflow/core/error.hpp>
#include <voxflow/mesh/mesh.hpp>

#include <openvdb/tools/VolumeToMesh.h>

namespace voxflow::plugins::level_sets {
namespace {

/// Gives the inside value to the tiles round a leaf that are inside. No surface passes between a leaf and such a tile.
void add_inside_tiles(const CrossedLeaf& leaf, Index3 origin, openvdb::FloatTree& tree) {
    const Box box = Box::of_size(Index3::all(SparseBlock::side), origin);
    for_each_voxel(Box{{}, {}}.grown(1), [&](Index3 step) {
        const Index3 beside = origin + step * SparseBlock::side;
        const float value = leaf.values[FloatLeaf::coordToOffset(coord_of(lowest(highest(beside, box.min), box.max)))];
        if (value < 0 && tree.probeConstLeaf(coord_of(beside)) == nullptr)
            tree.addTile(1, coord_of(beside), value, false);
    });
}

/// Returns a grid of the leaves, whose indices count from `first`.
openvdb::FloatGrid::Ptr grid_of(const std::vector<CrossedLeaf>& leaves, Index3 first) {
    auto grid = new_float_grid(1);
    grid->setGridClass(openvdb::GRID_LEVEL_SET);
    const auto origin_of = [&](const CrossedLeaf& leaf) { return leaf_tiling.voxels_of(leaf.cell).min - first; };
    for (const CrossedLeaf& leaf : leaves) {
        FloatLeaf& node = *grid->tree().touchLeaf(coord_of(origin_of(leaf)));
        std::ranges::copy(leaf.values, node.buffer().data());
        node.setValuesOn();
    }
    for (const CrossedLeaf& leaf : leaves) add_inside_tiles(leaf, origin_of(leaf), grid->tree());
    return grid;
}

/// Meshes one group of leaves near the origin of the indices, because OpenVDB's vertices are floats.
void append_group(std::vector<CrossedLeaf> leaves, const Affine& map, double adaptivity, MeshData& mesh) {
    Box cells;
    for (const CrossedLeaf& leaf : leaves) cells = cells | Box{leaf.cell, leaf.cell};
    const Index3 first = leaf_tiling.voxels_of(cells.grown(1)).min;
    const auto grid = grid_of(std::exchange(leaves, {}), first);

    std::vector<openvdb::Vec3s> points;
    std::vector<openvdb::Vec3I> triangles;
    std::vector<openvdb::Vec4I> quads;
    openvdb::tools::volumeToMesh(*grid, points, triangles, quads, 0.0, adaptivity, true);
    if (mesh.points.size() + points.size() > Mesh::max_vertices)
        throw Error("the surface has more than {} vertices; resample the volume to larger voxels", Mesh::max_vertices);

    const auto before = VertexIndex(mesh.points.size());
    for (const openvdb::Vec3s& point : points)
        mesh.points.push_back(map.to_world(to_vec3(first) + Vec3{point.x(), point.y(), point.z()}));
    // OpenVDB's faces run clockwise as seen from outside, unless the map mirrors them.
    const bool reverses = map.determinant() > 0;
    if (mesh.face_starts.empty()) mesh.face_starts.push_back(0);
    const auto add_face = [&](const auto& corners, int count) {
        for (int corner = 0; corner < count; ++corner)
            mesh.corners.push_back(before + corners[reverses ? count - 1 - corner : corner]);
        mesh.face_starts.push_back(mesh.corners.size());
    };
    for (const openvdb::Vec4I& quad : quads) add_face(quad, 4);
    for (const openvdb::Vec3I& triangle : triangles) add_face(triangle, 3);
}

} // namespace

MeshData adaptive_mesh(const Volume& volume, const MeshOptions& options) {
    MeshData mesh;
    for (std::vector<CrossedLeaf>& group : groups_of(crossed_leaves(volume, options.surface))) {
        check_cancelled();
        append_group(std::move(group), volume.lattice().map, options.adaptivity, mesh);
    }
    return mesh;
}

} // namespace voxflow::plugins::level_sets

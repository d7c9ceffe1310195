#pragma once

#include "support/sparse_checks.hpp"
#include "volume/solids/sdf.hpp"
#include "volume/solids/voxels/voxel_rows.hpp"

#include <voxflow/geometry/triangle_tree.hpp>
#include <voxflow/volume/resample.hpp>

namespace voxflow::test {

inline std::shared_ptr<const plugins::volume::VoxelRows> rows_of(const MeshData& mesh, double voxel_size) {
    return std::make_shared<plugins::volume::VoxelRows>(std::make_shared<plugins::volume::Solid>(mesh, voxel_size));
}

/// Returns the size of voxel of which a mesh has this many along the diagonal of its bounding box.
inline double share_of_diagonal(const MeshData& mesh, double voxels) { return Mesh(mesh).extent().diagonal() / voxels; }

/// Returns a mesh together with a copy of it that is moved.
inline MeshData with_copy(const MeshData& mesh, Vec3 shift) {
    MeshData copy = mesh;
    for (Vec3& point : copy.points) point += shift;
    return joined(mesh, copy);
}

/// Returns a map that only turns and moves.
inline Affine random_turn(Random& random) {
    const Vec3 x = normalized(random_vector(random)), y = normalized(cross(x, random_vector(random)));
    return {{x, y, cross(x, y)}, random_vector(random)};
}

/// Returns a map with steps of about 0.5 to 1.5. The bits of the round make it uneven, oblique, sheared and mirrored.
inline Affine awkward_map(Random& random, int round) {
    Affine map = (round & 2) != 0 ? random_turn(random) : Affine{.origin = random_vector(random)};
    if ((round & 1) != 0)
        for (Vec3& axis : map.axes) axis = axis * (0.5 + random.uniform());
    if ((round & 4) != 0) {
        map.axes[2] += map.axes[0] * 0.6 - map.axes[1] * 0.3;
        map.axes[1] += map.axes[0] * -0.4;
    }
    if ((round & 8) != 0) map.axes[1] = -map.axes[1];
    return map;
}

/// Returns the sdf of a ball with this band, within the least bounds that hold the band.
inline Volume ball_on(const Affine& map, Vec3 centre, double radius, double band) {
    const Lattice round_it{Box::of_size({1, 1, 1}), Affine::scaled(Vec3::all(2 * (radius + band)), centre)};
    const Block block = block_of(bounds_on(map, round_it), SampleType::float32, [&](Index3 voxel) {
        return std::clamp(length(map.to_world(to_vec3(voxel)) - centre) - radius, -band, band);
    });
    return Volume::recipe({block.box(), map}, Kind::sdf, SampleType::float32,
                          [block](const Box& box) { return block.reframed(box); }, {.background = float(band)});
}

/// Returns by how much an sdf differs at most from true distances that are cut off at its band. A layer of voxels round
/// the bounds counts too, so they must hold the band.
inline double error_of_sdf(const Volume& sdf, const std::function<double(Vec3)>& distance) {
    const Block block = sdf.read(sdf.bounds().grown(plugins::volume::bordered_axes(sdf.bounds())));
    double error = 0;
    for_each_voxel(block.box(), [&](Index3 voxel) {
        const double exact = distance(sdf.lattice().map.to_world(to_vec3(voxel)));
        error = std::max(error, std::abs(block.at(voxel) - std::clamp(exact, -sdf.background(), sdf.background())));
    });
    return error;
}

inline double distance_to(const Triangles& triangles, Vec3 point) {
    return TriangleTree(triangles).nearest(point).value().distance;
}

} // namespace voxflow::test

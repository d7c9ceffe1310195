#pragma once

#include "marching_cubes/marching_cubes.hpp"
#include "shapes/noise.hpp"

namespace voxflow::test {

/// Returns a surface with normals that is made chunk by chunk, and is too large to count as small.
inline Mesh large_surface() {
    plugins::marching_cubes::SurfaceOptions options{0};
    options.normals = true;
    return plugins::marching_cubes::marching_cubes(plugins::shapes::noise({{160, 100, 50}, 6}), options);
}

inline bool same_meshes(const Mesh& one, const Mesh& other) {
    const MeshData &a = one.whole(), &b = other.whole();
    return a.points == b.points && a.corners == b.corners && a.face_starts == b.face_starts &&
           one.extent().min == other.extent().min && one.extent().max == other.extent().max &&
           std::ranges::equal(a.attributes, b.attributes, {}, &Attribute::values, &Attribute::values) &&
           std::ranges::equal(a.groups, b.groups, {}, &Group::members, &Group::members);
}

} // namespace voxflow::test

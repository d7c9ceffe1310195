#pragma once

#include <voxflow/geometry/inside_test.hpp>

namespace voxflow::plugins::sampler {

struct SampleOptions {
    std::size_t count = 0;
    std::uint64_t seed = 0;
};

/// Returns exactly `count` points inside a solid, uniform by volume. Thin and hollow solids take about as long as fat
/// ones. Throws if no inside can be found.
MeshData sample_uniform(const InsideTest& solid, const SampleOptions& options);

/// Returns exactly `count` points inside a solid. Each lies on a random inward ray from a random point of a random
/// triangle, short of where the ray meets the surface, so they crowd where the triangles do. Throws if no inside can be
/// found.
MeshData sample_rays(const InsideTest& solid, const SampleOptions& options);

/// Returns exactly `count` points on the faces, uniform by area. Each has its face's normal, and the attributes and
/// groups of the surface there. Throws if the mesh has no area.
MeshData sample_surface(const MeshData& mesh, const SampleOptions& options);

} // namespace voxflow::plugins::sampler

#pragma once

#include <voxflow/mesh/mesh.hpp>
#include <voxflow/volume/volume.hpp>

namespace voxflow::plugins::marching_cubes {

/// A sample that equals the level is above it. NaN is outside either way.
enum class Inside { above, below };

struct SurfaceOptions {
    double level = 0;
    Inside inside = Inside::above;
    bool closed = true; ///< shut the surface half a voxel beyond the bounds
    bool normals = false;
    double snap = 0; ///< in voxels, up to ½
    /// A brick with more vertices is cut into pieces, so that noise takes no more memory than a smooth surface.
    std::size_t chunk_vertices = 1 << 17;
};

/// The surface where the volume crosses a level (Lorensen and Cline, 1987), with one vertex on each crossed edge.
/// With `closed`, each edge of the mesh has two faces for any input. Faces point outwards on mirrored lattices too.
/// The volume is read once, or twice where bricks are cut; the mesh's chunks are made later from a compact form.
Mesh marching_cubes(const Volume& volume, const SurfaceOptions& options);

} // namespace voxflow::plugins::marching_cubes

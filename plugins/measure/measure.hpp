#pragma once

#include <voxflow/mesh/mesh.hpp>
#include <voxflow/volume/masks.hpp>

namespace voxflow::plugins::measure {

struct MeshMeasures {
    double area = 0;
    double volume = 0;          ///< signed; meaningful if the mesh is closed
    bool closed = true;         ///< each edge has two faces, which run along it in opposite directions
    std::size_t components = 0; ///< sets of faces joined by vertices
};

MeshMeasures measure(const Mesh& mesh);

struct VolumeMeasures {
    std::int64_t voxels = 0; ///< those that are on, where the volume counts as a mask
    ValueRange values;
};

VolumeMeasures measure(const Volume& volume);

} // namespace voxflow::plugins::measure

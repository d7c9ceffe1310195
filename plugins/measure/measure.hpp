#pragma once

#include <voxflow/mesh/mesh.hpp>
#include <voxflow/volume/masks.hpp>

namespace voxflow::plugins::measure {

struct MeshMeasures {
    double area = 0;
    /// The volume is signed, and means something only if the mesh is closed.
    double volume = 0;
    /// A mesh is closed if each edge has two faces, which run along it in opposite directions.
    bool closed = true;
    /// A component is a set of faces that are joined by their vertices.
    std::size_t components = 0;
};

/// A chunked mesh is read twice, and never held whole.
MeshMeasures measure(const Mesh& mesh);

struct VolumeMeasures {
    /// So many voxels are on when the volume is taken as a mask.
    std::int64_t voxels = 0;
    ValueRange values;

    void add(const VolumeMeasures& other) {
        voxels += other.voxels;
        values.add(other.values);
    }
};

/// A vector counts as its length. Of a sparse volume, only the stored leaves are read.
VolumeMeasures measure(const Volume& volume);

} // namespace voxflow::plugins::measure

#pragma once

#include <voxflow/mesh/mesh_data.hpp>

namespace voxflow::plugins::mesh {

struct DistinctFaces {
    std::vector<bool> kept; ///< Each face has a flag.
    /// So many faces are not kept because they and their copies are a fin or a flake without thickness.
    std::size_t without_thickness = 0;
};

/// Chooses one of each set of faces that run through the same vertices, in either direction. It chooses none where the
/// surface is complete without them: in a wall between two solids, a fin or a loose flake. If each edge of the mesh has
/// an even number of faces, that also holds for those that are kept, unless they are nothing but two-sided sheets.
DistinctFaces distinct_faces(const MeshData& mesh);

} // namespace voxflow::plugins::mesh

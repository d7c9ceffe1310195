#pragma once

#include <voxflow/core/affine.hpp>
#include <voxflow/mesh/mesh.hpp>

namespace voxflow::plugins::mesh {

/// Returns the mesh with a map applied, as `transform_mesh` does. A large mesh that is made chunk by chunk stays so.
Mesh transformed(const Mesh& mesh, const Affine& map);

/// Returns the unit of a mesh or a volume that has been scaled. An even scale that shrinks it to millimetres or metres
/// is taken as that conversion, and any other leaves the unit as it is.
LengthUnit unit_after(LengthUnit unit, Vec3 scale);

} // namespace voxflow::plugins::mesh

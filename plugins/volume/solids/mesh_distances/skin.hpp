#pragma once

#include "volume/solids/triangle.hpp"
#include "volume/solids/voxels/solid.hpp"

#include <voxflow/volume/volume.hpp>

namespace voxflow::plugins::volume {

/// Returns the *skin* of a solid, given its mask: triangles that cover the boundary between inside and outside. They
/// are those parts of the mesh that are not buried in the solid, and small patches where the boundary runs across a
/// gap. Faces are probed every two voxels, so a part that pierces a face and is thinner than that may leave a buried
/// scrap.
std::vector<Triangle> skin_of(const Solid& solid, const Volume& mask);

} // namespace voxflow::plugins::volume

#pragma once

#include "volume/solids/solid.hpp"

#include <voxflow/volume/volume.hpp>

namespace voxflow::plugins::volume {

/// Triangles that cover the boundary of a solid, given its mask: what is not buried of its mesh, and small patches
/// where the generalised winding number spans a hole. Faces are probed every two voxels, so a part that pierces one
/// and is thinner than that may leave a buried scrap.
std::vector<Triangle> skin_of(const Solid& solid, const Volume& mask);

} // namespace voxflow::plugins::volume

#pragma once

#include <voxflow/mesh/mesh.hpp>

namespace voxflow::plugins::io {

/// Returns whether rounding to float would move some vertex by more than 1e-6 of the mesh's diagonal.
bool needs_doubles(const Mesh& mesh);

} // namespace voxflow::plugins::io

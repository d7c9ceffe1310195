#pragma once

#include "mesh/shells.hpp"

namespace voxflow::plugins::mesh {

/// Returns the closed shells that are cavities. A shell is one if the smallest shell that holds it wholly is not.
std::vector<const Shell*> find_cavities(const Shells& shells);

} // namespace voxflow::plugins::mesh

#pragma once

#include <voxflow/volume/volume.hpp>

namespace voxflow {

/// Returns the same volume, for an operator whose results read it more than once, as the components of a gradient do.
/// If its bricks prove costly they are kept within the memory limit, as those of a volume that several nodes read are.
Volume for_several_readers(const Volume& volume);

} // namespace voxflow

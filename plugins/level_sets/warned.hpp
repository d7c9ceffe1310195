#pragma once

#include <voxflow/volume/volume.hpp>

#include <string>

namespace voxflow::plugins::level_sets {

/// Holds a result, and what its user should be warned of. The warning is empty if all is well.
struct WarnedVolume {
    Volume volume;
    std::string warning = {};
};

} // namespace voxflow::plugins::level_sets

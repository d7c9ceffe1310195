#pragma once

#include <voxflow/volume/volume.hpp>

namespace voxflow::storage {

/// Says whether the consumers of a volume might come back for its bricks, with nothing else to keep them.
enum class LaterPasses { none, possible };

/// Watches the recipes of an output of the running node, and counts how often they compute their voxels.
///
/// Nobody can tell whether an operator will make another pass over its input. So where that is possible, a box goes to
/// disk at once if computing it has cost ten times as much. One that has cost less goes there when it is asked for a
/// second time. A later request for the same box is then answered from the disk.
void watch_bricks(const Volume& volume, LaterPasses later_passes);

} // namespace voxflow::storage

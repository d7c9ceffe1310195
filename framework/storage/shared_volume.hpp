#pragma once

#include <voxflow/volume/volume.hpp>

namespace voxflow::storage {

/// Returns the same volume, fit for several readers. Bricks are made again for each of them as long as that proves
/// cheaper than keeping them; after that they are kept, while the run's budget lasts, and then spilled if they are very
/// costly. The samples are the same either way.
Volume shared_volume(const Volume& volume);

} // namespace voxflow::storage

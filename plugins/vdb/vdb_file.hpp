#pragma once

#include <voxflow/volume_format.hpp>

namespace voxflow::vdb {

/// Reads one grid of a file, and writes a volume as a file of one grid.
VolumeFormat vdb_format();

} // namespace voxflow::vdb

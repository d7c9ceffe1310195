#include "vdb_file.hpp"

#include <voxflow/plugin.hpp>

namespace voxflow::vdb {

static VolumeFormat vdb_format() { return {read_vdb, write_vdb}; }

// Apart from the io plugin, so that only runs with VDB files pay for loading OpenVDB.
VOXFLOW_PLUGIN("vdb", VOXFLOW_VERSION, file_format(".vdb", vdb_format))

} // namespace voxflow::vdb

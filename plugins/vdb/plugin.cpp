#include "vdb/vdb_file.hpp"

#include <voxflow/loader/plugin.hpp>

namespace voxflow::plugins::vdb {

static VolumeFormat vdb_format() { return {read_vdb, write_vdb}; }

// This format is apart from the io plugin, so that only runs with VDB files pay for loading OpenVDB.
VOXFLOW_PLUGIN("vdb", VOXFLOW_VERSION, file_format(".vdb", vdb_format))

} // namespace voxflow::plugins::vdb

#include "vdb/operators.hpp"
#include "vdb/points/point_files.hpp"
#include "vdb/vdb_reader.hpp"
#include "vdb/vdb_writer.hpp"

#include <voxflow/loader/plugin.hpp>

namespace voxflow::plugins::vdb {

static VolumeFormat vdb_format() {
    return {.read = read_vdb, .write = write_vdb, .writes_vectors = true, .list_choices = list_grids};
}

// These formats are apart from the io plugin, so that only runs with VDB files pay for loading OpenVDB.
// clang-format off
VOXFLOW_PLUGIN("vdb", VOXFLOW_VERSION,
               operation("write_grids", declare_write_grids),
               file_format(".vdb", vdb_format),
               file_format(".vdb", point_grid_format))
// clang-format on

} // namespace voxflow::plugins::vdb

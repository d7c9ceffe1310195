#include "zarr/store_kind.hpp"
#include "zarr/store_reader.hpp"
#include "zarr/store_writer.hpp"

#include <voxflow/loader/plugin.hpp>

namespace voxflow::plugins::zarr {
namespace {

VolumeFormat zarr_format() {
    VolumeFormat format;
    format.read = read_store;
    format.write = write_store;
    format.writes_shares = [](const std::filesystem::path&, const VolumeWriteOptions&) { return true; };
    format.list_choices = list_store;
    format.has_levels = true;
    format.folder = &store_kind();
    return format;
}

} // namespace

VOXFLOW_PLUGIN("zarr", VOXFLOW_VERSION, file_format(".zarr", zarr_format))

} // namespace voxflow::plugins::zarr

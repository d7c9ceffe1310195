#include "hdf5/hdf5_file.hpp"

#include <voxflow/loader/plugin.hpp>

namespace voxflow::plugins::hdf5 {
namespace {

/// NeXus files are only read, since NeXus asks more of a file than one dataset.
VolumeFormat nexus_format() {
    VolumeFormat format;
    format.read = read_hdf5;
    format.list_choices = list_hdf5;
    return format;
}

VolumeFormat hdf5_format() {
    VolumeFormat format = nexus_format();
    format.write = write_hdf5;
    format.writes_shares = [](const std::filesystem::path&, const VolumeWriteOptions& options) {
        return !options.compress;
    };
    return format;
}

} // namespace

VOXFLOW_PLUGIN("hdf5", VOXFLOW_VERSION, file_format(std::array{".h5", ".hdf5"}, hdf5_format),
               file_format(".nxs", nexus_format))

} // namespace voxflow::plugins::hdf5

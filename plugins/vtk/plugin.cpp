#include "vtk/legacy_reader.hpp"
#include "vtk/vti_reader.hpp"
#include "vtk/vti_writer.hpp"

#include <voxflow/loader/plugin.hpp>

namespace voxflow::plugins::vtk {
namespace {

VolumeFormat vti_format() {
    VolumeFormat format = format_read_by(parse_vti);
    format.write = write_vti;
    format.writes_shares = [](const std::filesystem::path&, const VolumeWriteOptions& options) {
        return !options.compress;
    };
    format.writes_vectors = true;
    return format;
}

VolumeFormat legacy_format() { return format_read_by(parse_legacy); }

} // namespace

VOXFLOW_PLUGIN("vtk", VOXFLOW_VERSION, file_format(".vti", vti_format), file_format(".vtk", legacy_format))

} // namespace voxflow::plugins::vtk

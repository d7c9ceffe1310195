#include "mrc/mrc_reader.hpp"
#include "mrc/mrc_writer.hpp"

#include <voxflow/loader/plugin.hpp>

namespace voxflow::plugins::mrc {
namespace {

VolumeFormat read_only_mrc_format() {
    VolumeFormat format;
    format.read = read_mrc;
    format.may_be_raw = true;
    format.list_choices = list_mrc_choices;
    return format;
}

VolumeFormat mrc_format() {
    VolumeFormat format = read_only_mrc_format();
    format.write = write_mrc;
    format.check_writing = [](const std::filesystem::path& path, const VolumeWriteOptions& options) {
        if (options.compress) throw Error("{}: MRC files are not compressed; leave \"compress\" out", path.string());
    };
    return format;
}

} // namespace

VOXFLOW_PLUGIN("mrc", VOXFLOW_VERSION, file_format(std::array{".mrc", ".map", ".rec"}, mrc_format),
               file_format(std::array{".mrc.gz", ".map.gz", ".rec.gz", ".st", ".ali", ".mrcs", ".ccp4"},
                           read_only_mrc_format))

} // namespace voxflow::plugins::mrc

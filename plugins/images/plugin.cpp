#include "images/numbered_slices.hpp"
#include "images/png/png_file.hpp"
#include "images/tiff/tiff_reader.hpp"
#include "images/tiff/tiff_session.hpp"
#include "images/tiff/tiff_writer.hpp"

#include <voxflow/loader/plugin.hpp>

namespace voxflow::plugins::images {
namespace {

VolumeFormat png_format() { return {.read = nullptr, .write = write_png, .locate = locate_png}; }

VolumeFormat tiff_format() {
    const auto is_plain = [](const std::filesystem::path& path, const VolumeWriteOptions& options) {
        return !options.compress && !is_numbered(path);
    };
    return {.read = nullptr,
            .write = write_tiff,
            .locate = locate_tiff,
            .writes_shares = is_plain,
            .list_choices = list_tiff_choices};
}

VolumeFormat ome_companion_format() {
    return {.read = nullptr, .write = nullptr, .locate = locate_ome_companion, .list_choices = list_tiff_choices};
}

} // namespace

// These formats are apart from the io plugin, so that only runs with images pay for loading libtiff and its codecs.
VOXFLOW_PLUGIN("images", VOXFLOW_VERSION, file_format(".png", png_format), file_format(tiff_suffixes, tiff_format),
               file_format(".companion.ome", ome_companion_format))

} // namespace voxflow::plugins::images

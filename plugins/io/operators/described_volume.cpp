#include "io/operators/described_volume.hpp"

#include "io/operators/folder_formats.hpp"
#include "io/volume_formats/slices.hpp"

#include <voxflow/runtime/context.hpp>
#include <voxflow/storage/many_files.hpp>
#include <voxflow/volume/unused_options.hpp>

namespace voxflow::plugins::io {
namespace {

/// Returns the format whose `read` takes the path, or null for images that are to be stacked.
const VolumeFormat* format_of_whole(const std::filesystem::path& path, const Context& context) {
    if (const VolumeFormat* dicom = format_of_dicom_image(path, context)) return dicom;
    const VolumeFormat* format = format_to_read(context, path);
    if (format != nullptr && format->read && (format->folder != nullptr || !names_many_files(path))) return format;
    return names_many_files(path) ? format_of_many_files(path, context) : nullptr;
}

} // namespace

Volume read_described(const std::filesystem::path& path, const VolumeReadOptions& options, bool spacing_given,
                      Context& context) {
    if (const VolumeFormat* format = format_of_whole(path, context)) return format->read(path, options, context);
    for (const std::string& warning :
         unused_options(path, options, {.grid = true, .frame = true, .series = true, .planes = true}))
        context.warn(warning);
    return read_slices(path, options, spacing_given, context);
}

std::vector<FileChoices> choices_within(const std::filesystem::path& path, Context& context) {
    const auto listed = [&](const VolumeFormat& format, const std::filesystem::path& file) {
        return format.list_choices ? format.list_choices(file, context) : std::vector<FileChoices>();
    };
    if (const VolumeFormat* format = format_of_whole(path, context)) return listed(*format, path);
    for (const std::string& file : files_named_by(path))
        if (const auto* format = context.format_of(file, &VolumeFormat::can_read); format != nullptr && format->locate)
            return listed(*format, file);
    return {};
}

} // namespace voxflow::plugins::io

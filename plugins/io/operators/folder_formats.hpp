#pragma once

#include <voxflow/graph/arguments.hpp>
#include <voxflow/volume/volume_format.hpp>

namespace voxflow::plugins::io {

/// Returns the format of a folder such as "scan.zarr", whose name may end in a slash. Returns null for any other path.
inline const VolumeFormat* format_of_folder(const Arguments& arguments, const std::filesystem::path& path,
                                            bool (VolumeFormat::*is_able)() const) {
    const VolumeFormat* format = arguments.format_of(path.has_filename() ? path : path.parent_path(), is_able);
    return format != nullptr && format->folder != nullptr ? format : nullptr;
}

/// Returns the format that reads a path, or null. A folder such as "scan.zarr/labels/cells" has the format of the
/// store that it lies in.
inline const VolumeFormat* format_to_read(const Arguments& arguments, const std::filesystem::path& path) {
    if (const VolumeFormat* format = arguments.format_of(path, &VolumeFormat::can_read)) return format;
    if (std::error_code error; path.has_filename() && !is_directory(path, error)) return nullptr;
    for (auto folder = path; folder.has_relative_path(); folder = folder.parent_path())
        if (const VolumeFormat* format = format_of_folder(arguments, folder, &VolumeFormat::can_read)) return format;
    return nullptr;
}

} // namespace voxflow::plugins::io

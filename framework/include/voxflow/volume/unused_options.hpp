#pragma once

#include <voxflow/core/error.hpp>
#include <voxflow/volume/volume_format.hpp>

namespace voxflow {

/// Says which options of `read_volume` a format follows.
struct FollowedOptions {
    bool grid = false, frame = false, series = false, form = false, planes = false;
};

/// Returns a warning for each option that the user has set and the format does not follow. Throws if such an option
/// asks for a later frame or series, since the first would be the wrong one. All messages name the file.
inline std::vector<std::string> unused_options(const std::filesystem::path& path, const VolumeReadOptions& options,
                                               FollowedOptions followed) {
    if (!followed.frame && options.frame > 0)
        throw Error("{}: there is no frame {}; the file has 1, counted from 0", path.string(), *options.frame);
    if (!followed.series && options.series > 0)
        throw Error("{}: there is no series {}; the file has 1, counted from 0", path.string(), *options.series);
    std::vector<std::string> warnings;
    const auto warn = [&](std::string_view option, std::string_view lacking) {
        warnings.push_back(fmt::format("{}: \"{}\" has no effect, since this format has no {}; leave it out",
                                       path.string(), option, lacking));
    };
    if (!followed.grid && options.grid.value_or("0") != "0") warn("grid", "grids or channels");
    if (!followed.form && options.form != VolumeReadOptions::Form::automatic) warn("form", "sform or qform");
    if (!followed.planes && options.planes_are_slices) warn("planes", "pages of several planes");
    return warnings;
}

} // namespace voxflow

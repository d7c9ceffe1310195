#pragma once

#include <voxflow/volume/volume_format.hpp>

namespace voxflow::plugins::io {

/// Returns whether the path is a folder, or is a glob and not the name of a file.
bool names_slices(const std::filesystem::path& path);

/// Returns whether `a` comes before `b` when runs of digits count by their value, and letter case only breaks ties.
bool in_natural_order(std::string_view a, std::string_view b);

/// Reads an image file, or stacks the files of a glob or a folder along z, in natural order. With `spacing_given`, it
/// does not warn of spacing that the files lack or disagree on.
Volume read_slices(const std::filesystem::path& path, const VolumeReadOptions& options, bool spacing_given,
                   Context& context);

} // namespace voxflow::plugins::io

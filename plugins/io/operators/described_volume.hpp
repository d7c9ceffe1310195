#pragma once

#include <voxflow/volume/volume_format.hpp>

/// These functions take a file, a store, a glob or a folder whose headers describe its samples, and find its format.
namespace voxflow::plugins::io {

/// With `spacing_given`, it does not warn of spacing that slices lack or disagree on.
Volume read_described(const std::filesystem::path& path, const VolumeReadOptions& options, bool spacing_given,
                      Context& context);

/// Lists what the parameters of `read_volume` can choose. For a stack of images, that is what its first file has.
std::vector<FileChoices> choices_within(const std::filesystem::path& path, Context& context);

} // namespace voxflow::plugins::io

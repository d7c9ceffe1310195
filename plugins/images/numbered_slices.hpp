#pragma once

#include <voxflow/volume/volume_format.hpp>

namespace voxflow::plugins::images {

/// Returns whether a file's name has `{}`, which stands for the number of a slice.
bool is_numbered(const std::filesystem::path& path);

/// Calls `write` on all threads for each slice along z, with the file that has its number. Numbers count from 0 and are
/// padded with zeros to one width. It throws before it writes if a file that it would not replace has such a name,
/// since that would be taken for a slice of this stack.
void write_numbered_slices(const Volume& volume, const std::filesystem::path& path, Context& context,
                           const std::function<void(const Volume& slice, File& file)>& write);

} // namespace voxflow::plugins::images

#pragma once

#include <voxflow/volume/volume_format.hpp>

namespace voxflow::plugins::io {

/// Returns the samples that a dense file is to hold of a volume. For a vector volume that is a scalar one with rows
/// three times as long, in which the components take turns. A staggered grid is averaged to its centres, with a
/// warning.
Volume interleaved_samples(const Volume& volume, const std::filesystem::path& path, Context& context);

} // namespace voxflow::plugins::io

#pragma once

#include <voxflow/volume/volume_format.hpp>

namespace voxflow::plugins::hdf5 {

/// Reads the dataset that `grid` names, or else the largest. Its last axis is x, and `frame` counts through all axes
/// before the last three.
Volume read_hdf5(const std::filesystem::path& path, const VolumeReadOptions& options, Context& context);

std::vector<FileChoices> list_hdf5(const std::filesystem::path& path, Context& context);

/// Writes one dataset, which is contiguous or, with `compress`, in shuffled and deflated chunks. Throws rather than
/// replace a file that holds any other.
void write_hdf5(const Volume& volume, const std::filesystem::path& path, const VolumeWriteOptions& options,
                Context& context);

} // namespace voxflow::plugins::hdf5

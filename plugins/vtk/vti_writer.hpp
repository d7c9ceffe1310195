#pragma once

#include <voxflow/volume/volume_format.hpp>

namespace voxflow::plugins::vtk {

/// Writes the samples as one array on the points, in raw appended data. With `compress` those are blocks of zlib.
void write_vti(const Volume& volume, const std::filesystem::path& path, const VolumeWriteOptions& options,
               Context& context);

} // namespace voxflow::plugins::vtk

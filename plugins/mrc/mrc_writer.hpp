#pragma once

#include <voxflow/volume/volume_format.hpp>

namespace voxflow::plugins::mrc {

/// Writes an MRC2014 file in ångströms, with the least, greatest and mean value and the deviation in its header. It
/// warns if a sample or the direction of the axes cannot be kept.
void write_mrc(const Volume& volume, const std::filesystem::path& path, const VolumeWriteOptions& options,
               Context& context);

} // namespace voxflow::plugins::mrc

#pragma once

#include <voxflow/volume/volume_format.hpp>

namespace voxflow::plugins::images {

/// Locates the pages of a file as slices, with those of the other files of its OME set. Of a hyperstack, it takes those
/// of one series, of one frame and of the channel whose number `grid` gives.
StoredSlices locate_tiff(const File& file, const VolumeReadOptions& options);

/// Does the same for the TIFF files that a file of OME-XML describes.
StoredSlices locate_ome_companion(const File& file, const VolumeReadOptions& options);

/// Lists the series of either kind of file, and the channels and frames of the one that is read by default.
std::vector<FileChoices> list_tiff_choices(const std::filesystem::path& path, Context& context);

} // namespace voxflow::plugins::images

#pragma once

#include "images/tiff/ome_files.hpp"
#include "images/tiff/tiff_series.hpp"

namespace voxflow::plugins::images {

/// Returns the series that the user has chosen, or else the first that has an image in the file that they have named.
/// `document` is that file's. Returns nothing if it leads to no description of a series, and adds a warning if it
/// should have. The files and the options must outlive the series.
std::optional<TiffSeries> ome_series(OmeDocument document, OmeFiles& files, const VolumeReadOptions& options,
                                     std::vector<std::string>& warnings);

} // namespace voxflow::plugins::images

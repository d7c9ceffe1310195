#pragma once

#include "images/descriptions/tiff_description.hpp"

namespace voxflow::plugins::images {

/// Parses the description that ImageJ gives a file's first page. Returns nothing for any other text.
std::optional<TiffDescription> parse_imagej(std::string_view text, int samples_in_pixel, std::size_t pages);

/// Returns the description that tells ImageJ that a file is a stack with these voxels.
std::string imagej_description(int slices, double slice_distance, Vec3 zero, std::string_view unit);

} // namespace voxflow::plugins::images

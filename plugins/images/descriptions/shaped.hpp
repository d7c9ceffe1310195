#pragma once

#include "images/descriptions/tiff_description.hpp"

namespace voxflow::plugins::images {

/// Gives the size of a page, which holds the last axes of an array.
struct PageShape {
    double pixels = 1, samples_in_pixel = 1;
    /// Each sample of a pixel lies in a plane of its own.
    bool planar = false;
};

/// Returns whether the text may be one that `parse_shaped` understands.
bool may_be_shaped(std::string_view text);

/// Parses the description in which tifffile gives an array's shape, and perhaps the names of its axes. Returns nothing
/// for any other text, and for a shape that is not made of such pages.
std::optional<TiffDescription> parse_shaped(std::string_view text, PageShape page);

} // namespace voxflow::plugins::images

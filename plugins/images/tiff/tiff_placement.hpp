#pragma once

#include "images/descriptions/tiff_description.hpp"
#include "images/tiff/tiff_page.hpp"

#include <voxflow/volume/volume_format.hpp>

namespace voxflow::plugins::images {

/// Gives the slices the map and the unit that a series' description and its first page tell. A description's lengths
/// stay in the unit that it has for x. Without one, TIFF's resolution becomes millimetres, as in ITK.
void place_slices(const TiffDescription& description, const TiffPage& page, StoredSlices& slices);

} // namespace voxflow::plugins::images

#pragma once

#include "images/tiff/tiff_page.hpp"

namespace voxflow::plugins::images {

/// Hands a page's rows from `first` to before `end` to the sink, with one sample for each pixel. Both limits must lie
/// at the edges of cells.
void decode_rows(const File& file, const TiffPage& page, std::uint32_t first, std::uint32_t end,
                 const Stretch::Sink& sink);

} // namespace voxflow::plugins::images

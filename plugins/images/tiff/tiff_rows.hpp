#pragma once

#include "images/tiff/tiff_page.hpp"

#include <voxflow/volume/volume_format.hpp>

namespace voxflow::plugins::images {

/// Names some samples of a pixel that follow one another.
struct SampleRange {
    std::uint16_t first = 0, count = 1;
};

/// Appends the stretches that give the page as slices. With a range, there is a slice for each of those samples, as it
/// is stored. Without one there is one slice, in which colours have become grey. Throws if decoding the page would be
/// past a limit.
void add_stretches(const TiffPage& page, std::optional<SampleRange> range, std::vector<Stretch>& stretches);

} // namespace voxflow::plugins::images

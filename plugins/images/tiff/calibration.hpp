#pragma once

#include "images/descriptions/tiff_description.hpp"

#include <voxflow/volume/volume_format.hpp>

namespace voxflow::plugins::images {

/// Makes the slices give the values that ImageJ shows for them. Those are int16 where the calibration is ImageJ's way
/// of storing signed samples, and otherwise float32. With `keeps_whole_numbers`, only the former is applied.
void calibrate(StoredSlices& slices, Calibration calibration, bool keeps_whole_numbers);

} // namespace voxflow::plugins::images

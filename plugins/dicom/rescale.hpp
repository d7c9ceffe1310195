#pragma once

#include "dicom/slice.hpp"

#include <voxflow/volume/volume.hpp>

namespace voxflow::plugins::dicom {

/// Returns the values that stored pixels stand for: the stored bits of each, times its slice's slope, plus the
/// intercept. They keep their type if slope and intercept change nothing. Otherwise they are 16-bit integers if all
/// that the bits can hold fit those, and else floats, or doubles for pixels of over 16 bits.
Volume rescaled(const Volume& stored, const std::vector<Slice>& slices);

} // namespace voxflow::plugins::dicom

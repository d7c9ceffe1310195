#pragma once

#include "dicom/slice.hpp"

#include <voxflow/volume/volume.hpp>

namespace voxflow::plugins::dicom {

/// Returns the pixels of the slices as they are stored, in the type of the first. Plain ones are read from their files
/// as they are needed, and others are decoded once. Throws at once, naming the file, if a slice cannot be decoded.
Volume stored_pixels(const Lattice& lattice, const std::vector<Slice>& slices);

} // namespace voxflow::plugins::dicom

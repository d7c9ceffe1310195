#pragma once

#include "dicom/slice.hpp"

#include <voxflow/volume/lattice.hpp>

namespace voxflow::plugins::dicom {

/// A series has the slices of one series of a study that are alike in size, orientation and spacing. So a scout view
/// that was stored among the slices is a series of its own.
using Series = std::vector<Slice>;

/// Returns the series by falling number of voxels. Those of one size keep the order of their first slices.
std::vector<Series> series_among(std::vector<Slice> slices);

/// Describes a series by numbers alone, as in "40 slices of 512 x 512".
std::string summary_of(const Series& series);

struct Stack {
    Lattice lattice;
    /// Each volume of a time series has its slices, rising along row × column.
    std::vector<std::vector<Slice>> frames = {};
    /// Says that the files give the size of a pixel, so that the lattice is in millimetres.
    bool has_scale = false;
    std::vector<std::string> warnings = {};
};

/// Orders and places the slices of a series. Throws if one is missing or doubled, or if they lie on no lattice.
Stack stack_of(Series series);

} // namespace voxflow::plugins::dicom

#pragma once

#include "hdf5/library.hpp"

#include <voxflow/volume/volume.hpp>

/// The caller holds the library's lock.
namespace voxflow::plugins::hdf5 {

struct Placement {
    Affine map = {};
    Space space = Space::none;
    LengthUnit unit = LengthUnit::none;
    std::vector<std::string> warnings = {};
};

/// Returns where the voxels of the dataset at `path` lie. That is told by the attributes of `write_placement`, or else
/// by "element_size_um", or else by the axes of the NeXus group that holds it.
Placement read_placement(hid_t file, const std::string& path, hid_t dataset);

void write_placement(hid_t dataset, const Volume& volume);

} // namespace voxflow::plugins::hdf5

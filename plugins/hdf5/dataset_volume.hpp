#pragma once

#include "hdf5/placement.hpp"

namespace voxflow::plugins::hdf5 {

/// Returns one frame of a dataset, whose samples are fetched when they are needed. Errors that come later start with
/// `name`. The caller holds the library's lock.
Volume dataset_volume(Handle dataset, const std::string& name, hsize_t frame, const Placement& placement);

/// Returns the path of the file that holds an object.
std::string file_of(hid_t object);

} // namespace voxflow::plugins::hdf5

#pragma once

#include "hdf5/library.hpp"

namespace voxflow::plugins::hdf5 {

/// Opens a file for reading, or throws. The caller holds the library's lock, as for all here.
Handle open_file(const std::string& path);

/// Returns the files that hold a dataset's samples: its own, and those of a virtual or external one. Throws if one is
/// missing or too short, since the library would give the fill value in its place.
std::vector<std::string> source_files(hid_t dataset);

} // namespace voxflow::plugins::hdf5

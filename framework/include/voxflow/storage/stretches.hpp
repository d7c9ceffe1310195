#pragma once

#include <voxflow/storage/sample_rows.hpp>
#include <voxflow/volume/volume_format.hpp>

namespace voxflow {

/// Returns a volume whose samples are those of the stretches, after their first `skip` bytes. Each stretch is decoded
/// at most once, and a file is open only while a thread reads from it.
Volume read_stretches(const Lattice& lattice, SampleType type, std::vector<Stretch> stretches, std::uint64_t skip = 0,
                      SampleStride stride = {});

} // namespace voxflow

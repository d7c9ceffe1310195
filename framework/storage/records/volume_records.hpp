#pragma once

#include "storage/records/value_records.hpp"

#include <voxflow/volume/volume.hpp>

/// A volume has a record for each brick of each of its planes.
namespace voxflow::storage {

RecordMaker volume_records(const Volume& volume);
Volume volume_from(const RecordReader& source);

} // namespace voxflow::storage

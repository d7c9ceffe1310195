#pragma once

#include <voxflow/storage/output_folder.hpp>

namespace voxflow::plugins::zarr {

/// Describes a Zarr store of either version, which holds nothing but metadata and chunks.
const FolderKind& store_kind();

} // namespace voxflow::plugins::zarr

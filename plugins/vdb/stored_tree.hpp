#pragma once

#include <voxflow/core/files.hpp>
#include <voxflow/volume/volume.hpp>

#include <openvdb/Grid.h>

namespace voxflow::plugins::vdb {

/// Where a file has the tree of a grid, and how it is encoded.
struct TreePlace {
    std::shared_ptr<const File> file;
    std::uint64_t topology = 0;
    std::uint64_t leaves = 0, end = 0; ///< 0 if the file does not say
    std::uint32_t file_version = 0, compression = 0;
};

/// A volume that decodes leaves when they are asked for. It goes through the file once, to note where they are.
/// `grid` has the metadata and the transform, and no voxels. Throws for what `from_grid` would refuse.
Volume stored_volume(const openvdb::GridBase::Ptr& grid, const TreePlace& place);

/// Where the tree ends, if its values are numbers, vectors or bits.
std::optional<std::uint64_t> end_of_tree(const openvdb::GridBase& grid, const TreePlace& place);

} // namespace voxflow::plugins::vdb

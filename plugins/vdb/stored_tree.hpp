#pragma once

#include "vdb/tree_stream.hpp"

#include <voxflow/volume/volume.hpp>

#include <openvdb/openvdb.h>

namespace voxflow::plugins::vdb {

/// A grid of one of these types can become a volume.
using ScalarGrids = openvdb::TypeList<openvdb::FloatGrid, openvdb::DoubleGrid, openvdb::Int32Grid, openvdb::Int64Grid,
                                      openvdb::MaskGrid, openvdb::BoolGrid>;

/// Returns a volume that decodes the leaves of a tree when they are asked for. It goes through the file once, to note
/// where they are. `grid` has the metadata and the transform, and no voxels. Throws for what `from_grid` would refuse.
Volume stored_volume(const openvdb::GridBase::Ptr& grid, const TreePlace& place);

/// Returns the byte at which a tree ends. It returns nothing unless the tree's values are numbers, vectors or bits.
std::optional<std::uint64_t> end_of_tree(const openvdb::GridBase& grid, const TreePlace& place);

} // namespace voxflow::plugins::vdb

#pragma once

#include "vdb/tree_stream.hpp"

#include <voxflow/volume/volume.hpp>

#include <openvdb/openvdb.h>

namespace voxflow::plugins::vdb {

/// A grid of one of these types can become a volume.
using VolumeGrids =
    openvdb::TypeList<openvdb::FloatGrid, openvdb::DoubleGrid, openvdb::Int32Grid, openvdb::Int64Grid,
                      openvdb::MaskGrid, openvdb::BoolGrid, openvdb::Vec3SGrid, openvdb::Vec3DGrid, openvdb::Vec3IGrid>;

/// Returns a volume that decodes the leaves of a tree when they are asked for. It goes through the file once, to note
/// where they are. `grid` has the metadata and the transform, and no voxels. Throws for what `from_grid` would refuse.
Volume stored_volume(const openvdb::GridBase::Ptr& grid, const TreePlace& place);

/// Goes through a tree, and returns its place with the bytes at which its leaves begin and end. It returns nothing
/// unless the grid can become a volume.
std::optional<TreePlace> located_volume_tree(const openvdb::GridBase& grid, const TreePlace& place);

struct PointTopology {
    std::uint64_t end = 0, leaf_count = 0;
};

/// Goes through the topology of a point grid, and throws if it is damaged.
PointTopology point_topology(const TreePlace& place);

} // namespace voxflow::plugins::vdb

#pragma once

#include "vdb/tree_stream.hpp"

namespace voxflow::plugins::vdb {

/// Goes through the tree of a point grid, and returns its place with the bytes at which its leaves begin and end. It
/// throws unless the lengths that the tree states fit together, since OpenVDB's reader trusts them.
TreePlace located_point_tree(TreePlace place);

} // namespace voxflow::plugins::vdb

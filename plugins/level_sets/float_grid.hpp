#pragma once

#include <voxflow/vdb/vdb.hpp>

namespace voxflow::plugins::level_sets {

using FloatLeaf = openvdb::FloatTree::LeafNodeType;

/// Returns an empty grid whose world is its indices. It comes from OpenVDB's registry, because `FloatGrid::create`
/// would compile all virtual functions of the tree.
inline openvdb::FloatGrid::Ptr new_float_grid(float background) {
    openvdb::initialize();
    auto grid = openvdb::gridPtrCast<openvdb::FloatGrid>(openvdb::GridBase::createGrid(openvdb::FloatGrid::gridType()));
    grid->tree().root().setBackground(background, false);
    return grid;
}

} // namespace voxflow::plugins::level_sets

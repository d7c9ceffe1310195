#include "volume/solids/voxels/voxelize.hpp"

namespace voxflow::plugins::volume {

Volume voxelize(const std::shared_ptr<const VoxelRows>& rows) {
    return Volume::leaf_recipe(rows->solid().lattice(), Kind::mask, SampleType::bit,
                               std::bind_front(&VoxelRows::leaves, rows),
                               {.uniform = std::bind_front(&VoxelRows::uniform, rows)});
}

} // namespace voxflow::plugins::volume

#include "volume/solids/voxels/voxelize.hpp"

namespace voxflow::plugins::volume {

Volume voxelize(const std::shared_ptr<const VoxelRows>& rows) {
    const auto make = [rows](const Box& box) {
        const auto value = rows->uniform(box);
        return value ? Block::filled(box, SampleType::bit, *value) : rows->paint(box);
    };
    return Volume::recipe(rows->solid().lattice(), Kind::mask, SampleType::bit, make,
                          {.uniform = [rows](const Box& box) { return rows->uniform(box); }});
}

} // namespace voxflow::plugins::volume

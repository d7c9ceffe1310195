#include <voxflow/core/error.hpp>
#include <voxflow/storage/chunked_volume.hpp>
#include <voxflow/storage/dense_samples.hpp>
#include <voxflow/volume/brick_plan.hpp>

#include <cstring>

namespace voxflow {
namespace {

/// Returns a cube of 64 voxels a side, or a flatter box of as many voxels where the volume is thin.
Index3 chunk_shape_for(Index3 size) {
    constexpr int side = 64;
    size = highest(size, Index3::all(1));
    Index3 shape = lowest(size, Index3::all(side));
    for (int round = 0; round < 12; ++round)
        for (int axis = 0; axis < 3; ++axis)
            if (2 * Box::of_size(shape).count() <= side * side * side)
                shape[axis] = std::min(size[axis], 2 * shape[axis]);
    return shape;
}

} // namespace

ChunkGroups::ChunkGroups(const Volume& volume)
    : volume_(volume), shape_(chunk_shape_for(volume.bounds().size())),
      fill_(Block::filled(Box::of_size({1, 1, 1}), dense_type(volume), volume.background()).at({})) {
    const Index3 first = volume.bounds().min;
    const auto is_empty = [&](const Box& box) { return volume.uniform({box.min + first, box.max + first}) == fill_; };
    const BrickPlan plan(Box::of_size(volume.bounds().size()), {4 * shape_.x, shape_.y, shape_.z},
                         volume.sparse() ? std::function<bool(const Box&)>(is_empty) : nullptr);
    for (std::size_t index = 0; index < plan.size(); ++index)
        if (!plan[index].tile) groups_.emplace_back(plan[index].box, plan[index].place);
}

std::vector<Block> ChunkGroups::make(std::size_t index) const {
    const Box box = groups_.at(index).first;
    const Index3 first = volume_.bounds().min;
    const Block samples =
        volume_.read({box.min + first, box.max + first}).converted(dense_type(volume_)).moved_to(box.min);
    // Bytes are compared, so that a chunk of negative zeros or of NaN is treated rightly.
    const Block empty = Block::filled(Box::of_size(shape_), samples.type(), fill_);
    const std::span<const std::byte> empty_row = empty.bytes();
    const Tiling tiling{shape_};
    std::vector<Block> chunks;
    for_each_voxel(tiling.cells_of(box), [&](Index3 cell) {
        Block chunk = samples.reframed(tiling.voxels_of(cell), fill_).dense();
        for (std::size_t at = 0; at < chunk.bytes().size(); at += empty_row.size()) {
            if (std::memcmp(&chunk.bytes()[at], empty_row.data(), empty_row.size()) == 0) continue;
            chunks.push_back(std::move(chunk));
            return;
        }
    });
    return chunks;
}

} // namespace voxflow

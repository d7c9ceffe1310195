#include "level_sets/cells.hpp"

#include <voxflow/core/error.hpp>

namespace voxflow::plugins::level_sets {
namespace {

/// Returns bricks of whole leaves that cover a volume's bounds and the halo round them.
BrickPlan plan_of_scan(const Volume& volume, Index3 halo) {
    if (volume.bounds().empty()) return {{}, Index3::all(1)};
    const Box region = leaf_tiling.voxels_of(leaf_tiling.cells_of(volume.bounds().grown(halo)));
    const Index3 shape = leaf_tiling.cells_of(Box::of_size(volume.brick_shape())).size() * SparseBlock::side;
    if (!volume.sparse()) return {region, shape};
    return {region, shape,
            [&](const Box& box) { return volume.uniform_value(box.grown(halo), EdgeRule::background).has_value(); }};
}

} // namespace

bool any_within(const CellSet& cells, const Box& box) {
    // Each turn leaps to the next place in the order that could be within the box.
    for (auto found = cells.lower_bound(box.min); found != cells.end() && found->z <= box.max.z;) {
        const Index3 cell = *found;
        if (box.contains(cell)) return true;
        Index3 next{box.min.x, cell.x < box.min.x ? cell.y : cell.y + 1, cell.z};
        if (cell.y < box.min.y) next.y = box.min.y;
        if (next.y > box.max.y) next = {box.min.x, box.min.y, cell.z + 1};
        found = cells.lower_bound(next);
    }
    return false;
}

LeafScan::LeafScan(const Volume& volume, Index3 halo)
    : volume_(volume), halo_(halo), plan_(plan_of_scan(volume, halo)) {}

void LeafScan::visit_brick(const Brick& brick, const std::function<void(Index3, const Block&)>& visit) const {
    if (brick.tile) return;
    const SparseBlock samples = volume_.read_leaves(brick.box.grown(halo_));
    for_each_voxel(leaf_tiling.cells_of(brick.box), [&](Index3 cell) {
        const Box region = leaf_tiling.voxels_of(cell).grown(halo_);
        if (!(region & volume_.bounds()).empty() && !samples.uniform(region)) visit(cell, samples.block(region));
    });
}

void require_room(double bytes, std::string_view what) {
    try {
        require_memory(bytes, what);
    } catch (const Error& error) {
        throw Error("{}; raise that limit, or crop the input, or resample it to larger voxels", error.what());
    }
}

void HeldBytes::add(double bytes) {
    constexpr double bytes_between_checks = 0x1p22;
    bytes_ += bytes;
    if (bytes_ < checked_ + bytes_between_checks) return;
    require_room(bytes_, what_);
    checked_ = bytes_;
}

} // namespace voxflow::plugins::level_sets

#include "volume/solids/mesh_distances/near_triangles.hpp"

#include "volume/solids/boxes.hpp"
#include "volume/solids/cell_numbers.hpp"
#include "volume/solids/sdf.hpp"
#include "volume/solids/size_limits.hpp"

#include <voxflow/core/work.hpp>

namespace voxflow::plugins::volume {
namespace {

/// Visits each cell of a range that a triangle may be near. Halving the range skips most cells of a large, slanted
/// triangle's box.
template <class Visit>
void for_each_cell_near(const Triangle& triangle, double reach, const Box& range, const Visit& visit) {
    if (range.count() <= 2) {
        for_each_voxel(range, visit);
        return;
    }
    if (range.count() > 4096) check_cancelled();
    if (!may_be_near(triangle, cells.voxels_of(range), reach)) return;
    for (const Box& half : halves_of(range)) for_each_cell_near(triangle, reach, half, visit);
}

void require_room_for_lists(const std::vector<Triangle>& triangles) {
    double entries = 0;
    for (const Triangle& triangle : triangles)
        entries +=
            1 + bricks_on_surface(shadows_of(triangle), cells.shape) + extent_of(triangle).diagonal() / cells.shape.x;
    require_memory(entries * sizeof(std::uint32_t), "listing the triangles that are near each brick");
}

} // namespace

NearTriangles::NearTriangles(std::vector<Triangle> triangles, double reach)
    : triangles_(std::move(triangles)), reach_(reach) {
    with_remedy(coarser_voxels, [&] { require_room_for_lists(triangles_); });
    CellNumbers numbers;
    std::vector<BoxTree::Item> regions;
    for (std::uint32_t index = 0; index < triangles_.size(); ++index) {
        const Box near = voxels_near(triangles_[index], reach);
        for_each_cell_near(triangles_[index], reach, cells.cells_of(near), [&](Index3 cell) {
            const std::size_t number = numbers.add(cell);
            if (number == regions.size()) {
                regions.push_back({{}, number});
                triangles_of_cell_.emplace_back();
            }
            regions[number].box = regions[number].box | (near & cells.voxels_of(cell));
            triangles_of_cell_[number].push_back(index);
        });
        if (index % 4096 == 0) check_cancelled();
    }
    for (BoxTree::Item& region : regions) region.box = whole_leaves(region.box);
    regions_ = BoxTree(std::move(regions));
}

void NearTriangles::for_each_region(const Box& box, const std::function<void(const SquaredDistances&)>& visit) const {
    const auto measure = [&](const Box& region, const std::vector<std::uint32_t>& triangles) {
        check_cancelled();
        SquaredDistances squares(region & box, reach_);
        for (const std::uint32_t triangle : triangles) squares.add(triangles_[triangle]);
        visit(squares);
    };
    if (!Box::of_size(cells.shape + Index3::all(SparseBlock::side), box.min).contains(box)) {
        regions_.for_each_overlapping(
            box, [&](const BoxTree::Item& region) { measure(region.box, triangles_of_cell_[region.number]); });
        return;
    }
    // A cell with its halo is one region, so that a triangle which several of their lists have is measured once.
    Box all;
    std::vector<std::uint32_t> triangles;
    regions_.for_each_overlapping(box, [&](const BoxTree::Item& region) {
        all = all | (region.box & box);
        std::vector<std::uint32_t> more;
        more.reserve(triangles.size() + triangles_of_cell_[region.number].size());
        std::ranges::set_union(triangles, triangles_of_cell_[region.number], std::back_inserter(more));
        triangles = std::move(more);
    });
    if (!all.empty()) measure(all, triangles);
}

} // namespace voxflow::plugins::volume

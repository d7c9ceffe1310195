#include "volume/solids/voxels/voxel_rows.hpp"

#include "volume/solids/boxes.hpp"
#include "volume/solids/voxels/crossings.hpp"

#include <voxflow/core/work.hpp>
#include <voxflow/volume/bricks.hpp>

namespace voxflow::plugins::volume {
namespace {

constexpr int side = RowBundle::side;
constexpr std::int64_t max_bundles = 1 << 22;

/// Returns the least and the greatest y that a triangle has between two values of z.
std::pair<double, double> reach_between(const Triangle& t, double bottom, double top) {
    double least = std::numeric_limits<double>::infinity(), most = -least;
    for (std::size_t corner = 0; corner < 3; ++corner) {
        const Vec3 a = t[corner], b = t[(corner + 1) % 3];
        if (std::max(a.z, b.z) < bottom || std::min(a.z, b.z) > top) continue;
        for (const Vec3 end : {a, b}) {
            const double z = std::clamp(end.z, bottom, top);
            const double y = z == end.z ? end.y : a.y + (b.y - a.y) * ((z - a.z) / (b.z - a.z));
            least = std::min(least, y);
            most = std::max(most, y);
        }
    }
    return {least, most};
}

/// Returns for each bundle the triangles that reach into it.
std::vector<std::vector<std::uint32_t>> triangles_by_bundle(const Bundles& bundles, const Triangles& triangles) {
    std::vector<std::vector<std::uint32_t>> lists(bundles.count());
    const auto cube = [&](double at, int axis) {
        return std::clamp(rounded_down(at / side), bundles.layer.min[axis], bundles.layer.max[axis]);
    };
    for (std::uint32_t index = 0; index < triangles.size(); ++index) {
        const Triangle t = triangles[index];
        const Extent extent = extent_of(t);
        const Vec3 low = extent.min, high = extent.max;
        const int first = cube(low.z, 2), last = cube(high.z, 2);
        for (int z = first; z <= last; ++z) {
            const auto [least, most] =
                first == last ? std::pair(low.y, high.y) : reach_between(t, z * side, (z + 1) * side);
            for (int y = cube(least, 1); y <= cube(most + 0.5, 1); ++y) lists[bundles.number(y, z)].push_back(index);
        }
        if (index % 4096 == 0) check_cancelled();
    }
    return lists;
}

/// Adds crossings that subtract the caps' rounded winding number from that of the capped surface, as `Gaps` explains.
/// The outermost voxels of the bounds stay empty.
void add_gaps(const Gaps& gaps, const Box& bounds, const Box& rows, std::vector<Crossing>& crossings) {
    const Box inner =
        bounds.grown(-1) & Box{{bounds.min.x, rows.min.y, rows.min.z}, {bounds.max.x, rows.max.y, rows.max.z}};
    gaps.for_each_cell(inner, 0, [&](const Box& cell, double number, bool /*close*/) {
        const auto whole = std::int16_t(std::lround(number));
        if (whole == 0) return;
        for_each_row(cell, [&](int y, int z) {
            const auto row = std::uint16_t((z - rows.min.z) * side + y - rows.min.y);
            crossings.insert(crossings.end(), {{cell.min.x, row, std::int16_t(-whole)}, {cell.max.x + 1, row, whole}});
        });
    });
}

/// Throws if there are too many bundles, or if the crossings would not fit in memory. A triangle is crossed by about as
/// many rows as its area, as seen along x.
void require_room(const Solid& solid, const Bundles& bundles) {
    const Index3 size = solid.lattice().bounds.size();
    if (bundles.layer.count() > max_bundles)
        throw Error("{} x {} rows of voxels are past the limit of {}", size.y, size.z, max_bundles * side * side);
    double crossings = 0;
    for (std::size_t index = 0; index < solid.triangles().size(); ++index)
        crossings += std::abs(solid.triangles().area_vector(index).x) / 2;
    require_memory(7 * crossings, fmt::format("the surface in {} x {} x {} voxels", size.x, size.y, size.z));
}

/// Returns the bundles of a solid's lattice, and throws if they are past the limits.
Bundles bundles_for(const Solid& solid) {
    const Bundles bundles(solid.lattice().bounds);
    require_room(solid, bundles);
    return bundles;
}

} // namespace

VoxelRows::VoxelRows(std::shared_ptr<const Solid> solid)
    : solid_(std::move(solid)), bundles_(bundles_for(*solid_)),
      triangles_(triangles_by_bundle(bundles_, solid_->triangles())),
      rows_(bundles_.count(), [this](std::size_t number) { return make_bundle(number); }) {
    reduce_bricks(
        bundles_.plan(), [&](const Brick& brick) { return rows_[brick.index]->cube_runs(); },
        [&](std::vector<RowBundle::CubeRun> runs) { cube_runs_.push_back(std::move(runs)); });
}

RowBundle VoxelRows::make_bundle(std::size_t number) const {
    const Box rows = bundles_.rows(number);
    std::vector<Crossing> crossings;
    for (const std::uint32_t triangle : triangles_[number])
        append_crossings(solid_->triangles()[triangle], rows, crossings);
    if (solid_->gaps() != nullptr) add_gaps(*solid_->gaps(), solid_->lattice().bounds, rows, crossings);
    return crossings.empty() ? RowBundle() : RowBundle(rows.min, crossings);
}

std::optional<double> VoxelRows::uniform(const Box& box) const {
    using State = RowBundle::State;
    const Box cells = Bundles::cubes.cells_of(box);
    std::optional<State> common;
    for (int z = cells.min.z; z <= cells.max.z; ++z)
        for (int y = cells.min.y; y <= cells.max.y; ++y) {
            const auto& list = cube_runs_[bundles_.number(y, z)];
            const auto next = std::ranges::upper_bound(list, cells.min.x, {}, &RowBundle::CubeRun::first_cube);
            const State state = next == list.begin() ? State::off : std::prev(next)->state;
            const bool changes = next != list.end() && next->first_cube <= cells.max.x;
            if (changes || state == State::mixed || state != common.value_or(state)) return std::nullopt;
            common = state;
        }
    return common == State::on ? 1 : 0;
}

Block VoxelRows::paint(const Box& box) const {
    Block mask(box, SampleType::bit);
    for_each_row(Bundles::cubes.cells_of(box & solid_->lattice().bounds),
                 [&](int y, int z) { rows_[bundles_.number(y, z)]->paint(mask); });
    return mask;
}

} // namespace voxflow::plugins::volume

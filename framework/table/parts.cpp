#include <voxflow/table/parts.hpp>

#include <cmath>
#include <numbers>

namespace voxflow {
namespace {

/// An axis that is one voxel long has no border.
bool touches_border(const Box& box, const Box& bounds) {
    for (int axis = 0; axis < 3; ++axis)
        if (bounds.size()[axis] > 1 && (box.min[axis] == bounds.min[axis] || box.max[axis] == bounds.max[axis]))
            return true;
    return false;
}

Columns columns_of_parts(const std::vector<PartTally>& parts, std::size_t first_row, const Lattice& lattice) {
    Columns columns;
    const auto add = [&](std::string name, const auto& cell) {
        using Cell = decltype(cell(PartTally{}));
        std::vector<std::conditional_t<std::is_integral_v<Cell>, std::int64_t, double>> cells;
        cells.reserve(parts.size());
        for (const PartTally& part : parts) cells.push_back(cell(part));
        columns.push_back({std::move(name), std::move(cells)});
    };
    const auto add_axes = [&](const std::string& name, const auto& vector) {
        for (int axis = 0; axis < 3; ++axis)
            add(name + '_' + "xyz"[axis], [&](const PartTally& one) { return vector(one)[axis]; });
    };
    const double voxel_volume = lattice.map.voxel_volume();
    auto label = std::int64_t(first_row);
    add("label", [&](const PartTally&) { return ++label; });
    add("voxels", [](const PartTally& one) { return one.voxels; });
    add("volume", [&](const PartTally& one) { return double(one.voxels) * voxel_volume; });
    add("diameter",
        [&](const PartTally& one) { return std::cbrt(6 / std::numbers::pi * double(one.voxels) * voxel_volume); });
    add_axes("center", [&](const PartTally& one) { return lattice.map.to_world(one.index_sum / double(one.voxels)); });
    add_axes("min", [](const PartTally& one) { return one.box.min; });
    add_axes("max", [](const PartTally& one) { return one.box.max; });
    add("touches_border", [&](const PartTally& one) { return touches_border(one.box, lattice.bounds) ? 1 : 0; });
    return columns;
}

} // namespace

Table table_of_parts(std::size_t count, const Lattice& lattice, std::function<PartTally(std::size_t)> part_in) {
    return Table::chunked(count, [lattice, part_in = std::move(part_in)](std::size_t begin, std::size_t end) {
        std::vector<PartTally> parts;
        parts.reserve(end - begin);
        for (std::size_t row = begin; row < end; ++row) parts.push_back(part_in(row));
        return columns_of_parts(parts, begin, lattice);
    });
}

} // namespace voxflow

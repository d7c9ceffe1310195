#include "level_sets/surfaces/crossed_leaves.hpp"

#include "level_sets/float_map.hpp"

#include <voxflow/core/disjoint_sets.hpp>
#include <voxflow/volume/masks.hpp>

#include <map>

namespace voxflow::plugins::level_sets {
namespace {

/// The mesher takes gradients at the corners of the cells that the surface crosses.
constexpr int mesher_halo = 2;
constexpr int side_with_halo = SparseBlock::side + 2 * mesher_halo;

/// A leaf takes about this much while it is meshed: itself, its copy in a grid, the mesher's trees and its faces.
constexpr double bytes_to_mesh_a_leaf = 12000;

/// Returns a sample's value in the field. NaN stays NaN.
float field_value(double sample, const Isosurface& surface) {
    constexpr double least = 1e-30, most = 1e30;
    if (std::isnan(sample)) return NAN;
    const bool inside = (sample >= surface.level) == surface.inside_is_above;
    const double size = std::clamp(std::abs(sample - surface.level), least, most);
    return float(inside ? -size : size);
}

Volume field_of(const Volume& volume, Isosurface surface) {
    if (volume.type() == SampleType::float32 && std::abs(surface.level) <= std::numeric_limits<float>::max())
        surface.level = float(surface.level);
    const float background = field_value(volume.background(), surface);
    return map_to_floats(volume, Kind::scalar, background > 0 ? background : 1,
                         [surface](double sample) { return field_value(sample, surface); });
}

/// Returns a value for a voxel that has none. It mirrors a neighbour, and rather one that is inside.
float mirrored_value(const float* voxel) {
    float deepest = 0, highest_value = 0;
    for (const int stride : {1, side_with_halo, side_with_halo * side_with_halo})
        for (const float neighbour : {voxel[-stride], voxel[stride]}) {
            deepest = std::min(deepest, neighbour);
            highest_value = std::max(highest_value, neighbour);
        }
    return deepest < 0 ? -deepest : highest_value > 0 ? highest_value : 1;
}

std::optional<CrossedLeaf> leaf_if_crossed(Index3 cell, const Block& field, const Box& bounds) {
    const Box region = field.box();
    const std::int64_t inside = count_on(below(field, 0));
    if (inside == 0 || inside == region.count()) return std::nullopt;
    const Block known = field.reframed(region & bounds).reframed(region, NAN).dense();
    CrossedLeaf leaf{cell, std::vector<float>(SparseBlock::leaf_voxels)};
    const Box box = leaf_tiling.voxels_of(cell);
    for_each_voxel(box, [&](Index3 voxel) {
        const float* value = &known.row<float>(voxel.y, voxel.z)[std::size_t(voxel.x - region.min.x)];
        const Index3 at = voxel - box.min;
        const int place = (at.x * SparseBlock::side + at.y) * SparseBlock::side + at.z;
        leaf.values[std::size_t(place)] = std::isnan(*value) ? mirrored_value(value) : *value;
    });
    return leaf;
}

/// Scales the values by a power of two, so that a usual leaf goes down to -1 at least. OpenVDB takes a small gradient
/// for none, and would then merge no faces.
void bring_near_one(std::vector<CrossedLeaf>& leaves) {
    std::vector<float> sizes;
    for (const CrossedLeaf& leaf : leaves)
        if (const float least = std::ranges::min(leaf.values); least < 0) sizes.push_back(-least);
    if (sizes.empty()) return;
    const auto middle = sizes.begin() + std::ptrdiff_t(sizes.size() / 2);
    std::ranges::nth_element(sizes, middle);
    if (*middle >= 1) return;
    const double factor = std::ldexp(1.0, -std::ilogb(*middle));
    for (CrossedLeaf& leaf : leaves)
        for (float& value : leaf.values) value = float(std::clamp(value * factor, -1e30, 1e30));
}

} // namespace

std::vector<CrossedLeaf> crossed_leaves(const Volume& volume, const Isosurface& surface) {
    std::vector<CrossedLeaf> leaves;
    HeldBytes held("the surface that has been found so far");
    LeafScan(field_of(volume, surface), Index3::all(mesher_halo))
        .run([&](Index3 cell, const Block& field) { return leaf_if_crossed(cell, field, volume.bounds()); },
             [&](CrossedLeaf leaf) {
                 held.add(bytes_to_mesh_a_leaf);
                 leaves.push_back(std::move(leaf));
             });
    std::ranges::sort(leaves, FileOrder(), &CrossedLeaf::cell);
    bring_near_one(leaves);
    return leaves;
}

std::vector<std::vector<CrossedLeaf>> groups_of(std::vector<CrossedLeaf> leaves) {
    // Leaves are joined by way of coarse cells, so that many small parts near each other make one group.
    constexpr Tiling coarse{Index3::all(16)};
    std::map<Index3, std::size_t, FileOrder> numbers;
    for (const CrossedLeaf& leaf : leaves) numbers.emplace(coarse.cell_of(leaf.cell), numbers.size());
    DisjointSets<std::size_t> sets(numbers.size());
    for (const auto& entry : numbers)
        for_each_voxel(Box{entry.first, entry.first}.grown(1), [&](Index3 neighbour) {
            if (const auto found = numbers.find(neighbour); found != numbers.end())
                sets.join(entry.second, found->second);
        });
    const auto numbering = std::move(sets).numbered();
    std::vector<std::vector<CrossedLeaf>> groups(numbering.count);
    for (CrossedLeaf& leaf : leaves) {
        const std::size_t group = numbering.set_of[numbers.at(coarse.cell_of(leaf.cell))];
        groups[group].push_back(std::move(leaf));
    }
    return groups;
}

} // namespace voxflow::plugins::level_sets

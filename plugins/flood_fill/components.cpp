#include "flood_fill/components.hpp"

#include <voxflow/volume/bricks.hpp>

#include <deque>
#include <numbers>

namespace voxflow::plugins::flood_fill {
namespace {

/// A tally holds the measurements of one fragment, or of several that are joined.
struct Tally {
    /// This is any one of the fragments that were counted.
    std::size_t fragment = 0;
    std::int64_t voxels = 0;
    /// This is the least position of a voxel, counted through the bounds in z, y, x order.
    std::int64_t first_voxel = INT64_MAX;
    Vec3 index_sum = {};
    Box box = {};

    void add(const Tally& other) {
        *this = {other.fragment, voxels + other.voxels, std::min(first_voxel, other.first_voxel),
                 index_sum + other.index_sum, box | other.box};
    }
};

std::int64_t position_in(const Box& bounds, Index3 voxel) {
    const Index3 offset = voxel - bounds.min;
    return (std::int64_t{offset.z} * bounds.size().y + offset.y) * bounds.size().x + offset.x;
}

/// Measures only the fragments that are on the rim or have at least `min_voxels`, since noise can hold millions of
/// others.
std::vector<Tally> measure_fragments(const BrickRuns& brick, std::size_t first_fragment, std::int64_t min_voxels,
                                     const Box& bounds) {
    const Box& box = brick.box;
    if (brick.fragment_count == 0) return {};
    if (brick.solid)
        return {{first_fragment, box.count(), position_in(bounds, box.min),
                 (to_vec3(box.min) + to_vec3(box.max)) * (double(box.count()) / 2), box}};

    std::vector<std::uint32_t> voxels(brick.fragment_count);
    for (std::size_t run = 0; run < brick.runs.size(); ++run)
        voxels[brick.fragment_of[run]] += std::uint32_t(brick.runs[run].end - brick.runs[run].begin);
    // Each wanted fragment gets a slot among the tallies. Those on the rim are first marked as wanted with any slot.
    constexpr std::uint32_t unwanted = UINT32_MAX;
    std::vector<std::uint32_t> slot_of(brick.fragment_count, unwanted);
    for (const RimFragment& rim : brick.rim) slot_of[rim.fragment] = 0;
    std::vector<Tally> tallies;
    for (std::uint32_t fragment = 0; fragment < brick.fragment_count; ++fragment) {
        if (slot_of[fragment] == unwanted && voxels[fragment] < min_voxels) continue;
        slot_of[fragment] = std::uint32_t(tallies.size());
        tallies.push_back(
            {.fragment = first_fragment + fragment, .voxels = voxels[fragment], .box = {box.max, box.min}});
    }

    for_each_row(box, [&](int y, int z) {
        const auto range = brick.row(y, z);
        const std::int64_t row_position = position_in(bounds, {box.min.x, y, z});
        for (std::uint32_t index = range.begin; index < range.end; ++index) {
            const std::uint32_t slot = slot_of[brick.fragment_of[index]];
            if (slot == unwanted) continue;
            const Run run = brick.runs[index];
            const Index3 first{box.min.x + run.begin, y, z}, last{box.min.x + run.end - 1, y, z};
            Tally& tally = tallies[slot];
            tally.first_voxel = std::min(tally.first_voxel, row_position + run.begin);
            tally.index_sum += Vec3{(double(first.x) + last.x) / 2, double(y), double(z)} * double(run.end - run.begin);
            tally.box = {lowest(tally.box.min, first), highest(tally.box.max, last)};
        }
    });
    return tallies;
}

/// Returns the components that have at least `min_voxels`, in no particular order.
std::deque<Tally> measure_components(const Segmentation& segmentation, std::int64_t min_voxels) {
    std::deque<Tally> components;
    std::vector<Tally> regions(segmentation.region_sides().size());
    // The tallies arrive in the order of their fragments, which is also the order of the rim.
    auto rim = segmentation.rim().begin();
    reduce_bricks(
        segmentation.plan(),
        [&](const Brick& brick) {
            return measure_fragments(*segmentation.runs(brick.index), segmentation.first_fragment(brick.index),
                                     min_voxels, segmentation.lattice().bounds);
        },
        [&](const std::vector<Tally>& fragments) {
            for (const Tally& tally : fragments) {
                if (rim != segmentation.rim().end() && rim->fragment == tally.fragment) {
                    regions[rim->region].add(tally);
                    ++rim;
                } else {
                    components.push_back(tally);
                }
            }
        });
    for (const Tally& region : regions)
        if (region.voxels >= min_voxels) components.push_back(region);
    return components;
}

} // namespace

struct Components::Found {
    std::deque<Tally> by_size;
};

Components::Components(const Volume& mask, const ComponentOptions& options)
    : segmentation_(mask, Phase::on, options.connectivity) {
    std::deque<Tally> found = measure_components(segmentation_, options.min_voxels);
    const auto comes_first = [](const Tally& a, const Tally& b) {
        return a.voxels != b.voxels ? a.voxels > b.voxels : a.first_voxel < b.first_voxel;
    };
    if (options.keep_largest && std::size_t(*options.keep_largest) < found.size()) {
        std::nth_element(found.begin(), found.begin() + *options.keep_largest, found.end(), comes_first);
        found.resize(std::size_t(*options.keep_largest));
    }
    std::sort(found.begin(), found.end(), comes_first);
    found_ = std::make_shared<Found>(Found{std::move(found)});
}

std::size_t Components::count() const { return found_->by_size.size(); }

template <class T>
Volume Components::painted() const {
    std::vector<T> of_fragment(segmentation_.fragment_count()), of_region(segmentation_.region_sides().size());
    std::size_t label = 0;
    for (const Tally& component : found_->by_size) {
        ++label;
        const T value = sizeof(T) == 1 ? T{1} : T(label);
        if (const auto region = segmentation_.region_of(component.fragment)) of_region[*region] = value;
        else of_fragment[component.fragment] = value;
    }
    for (const auto& rim : segmentation_.rim()) of_fragment[rim.fragment] = of_region[rim.region];
    return segmentation_.painted<T>(std::move(of_fragment), 0);
}

Volume Components::labels() const { return count() <= INT32_MAX ? painted<std::uint32_t>() : painted<std::uint64_t>(); }
Volume Components::mask() const { return painted<std::uint8_t>(); }

Table Components::table() const {
    return Table::chunked(count(), [found = found_, lattice = segmentation_.lattice()](std::size_t begin,
                                                                                       std::size_t end) {
        Columns columns;
        const auto add = [&](std::string name, const auto& cell) {
            using Cell = decltype(cell(Tally{}));
            std::vector<std::conditional_t<std::is_integral_v<Cell>, std::int64_t, double>> cells;
            cells.reserve(end - begin);
            for (std::size_t row = begin; row < end; ++row) cells.push_back(cell(found->by_size[row]));
            columns.push_back({std::move(name), std::move(cells)});
        };
        const auto add_axes = [&](const std::string& name, const auto& vector) {
            for (int axis = 0; axis < 3; ++axis)
                add(name + '_' + "xyz"[axis], [&](const Tally& one) { return vector(one)[axis]; });
        };
        const double voxel_volume = lattice.map.voxel_volume();
        auto label = std::int64_t(begin);
        add("label", [&](const Tally&) { return ++label; });
        add("voxels", [](const Tally& one) { return one.voxels; });
        add("volume", [&](const Tally& one) { return double(one.voxels) * voxel_volume; });
        add("diameter",
            [&](const Tally& one) { return std::cbrt(6 / std::numbers::pi * double(one.voxels) * voxel_volume); });
        add_axes("center", [&](const Tally& one) { return lattice.map.to_world(one.index_sum / double(one.voxels)); });
        add_axes("min", [](const Tally& one) { return one.box.min; });
        add_axes("max", [](const Tally& one) { return one.box.max; });
        add("touches_border", [&](const Tally& one) { return sides_touched(one.box, lattice.bounds) != 0 ? 1 : 0; });
        return columns;
    });
}

} // namespace voxflow::plugins::flood_fill

#include "distances/parts/watershed.hpp"

#include "distances/parts/flood.hpp"
#include "distances/parts/levels.hpp"

#include <voxflow/volume/masks.hpp>
#include <voxflow/volume/resample.hpp>

#include <algorithm>
#include <bit>
#include <cstring>

namespace voxflow::plugins::distances::parts {
namespace {

/// This type has a number for each value of T, and 0 besides.
template <class T>
using DepthOf =
    std::conditional_t<sizeof(T) == 1, std::uint16_t,
                       std::conditional_t<sizeof(T) == 2 || std::is_same_v<T, float>, std::uint32_t, Height>>;

/// Turns a height upside down, into a whole number that is 0 only for NaN.
template <class T>
DepthOf<T> depth_of(T height) {
    using Depth = DepthOf<T>;
    if constexpr (std::is_floating_point_v<T>) {
        // The bits of a number rise with its size. Adding zero takes the sign from -0.
        constexpr Depth sign = Depth{1} << (8 * sizeof(T) - 1);
        const auto bits = std::bit_cast<Depth>(height + T{0});
        return std::isnan(height) ? 0 : (bits & sign) != 0 ? bits : ~bits & ~sign;
    } else {
        // Numbers of 64 bits have no room for one more, so their two greatest values tie.
        const auto below_top = Depth(Height(std::numeric_limits<T>::max()) - Height(height));
        return sizeof(T) == sizeof(Depth) ? std::max(below_top, Depth{1}) : Depth(below_top + 1);
    }
}

template <class T>
Block depths_of(const Box& box, std::span<const Block> inputs) {
    const Block heights = inputs[0].converted(sample_type_of<T>());
    Block depths(box, sample_type_of<DepthOf<T>>());
    for_each_row(box, [&](int y, int z) {
        const auto row = depths.writable_row<DepthOf<T>>(y, z);
        std::ranges::transform(heights.row<T>(y, z), row.begin(), [](T height) { return depth_of(height); });
        if (inputs.size() == 1) return;
        const Word* within = inputs[1].bits(y, z);
        for (std::size_t x = 0; x < row.size(); ++x) row[x] *= DepthOf<T>(bit_at(within, int(x)));
    });
    return depths;
}

/// Returns the landscape upside down, since the floods of this folder run downwards from hills.
Field depth_field(const Volume& height, const std::optional<Volume>& within) {
    std::vector<Volume> inputs{height};
    std::function<bool(const Box&)> is_tile;
    if (within) {
        inputs.push_back(*within);
        is_tile = [&](const Box& box) { return inputs[1].uniform_value(box, EdgeRule::background) == 0; };
    }
    const Volume depths = with_sample_type(height.type(), [&]<class T>(T) {
        return map_bricks(inputs, {.type = sample_type_of<DepthOf<T>>()}, depths_of<T>);
    });
    return Field::of(depths, plan_pieces(height.bounds(), is_tile), {.type = depths.type(), .halo = 1});
}

Markers markers_in(const Block& block) {
    Markers markers;
    const Box& box = block.box();
    const Block marked = nonzero(block);
    if (marked.uniform() == 0) return markers;
    const Block samples = (block.type() == SampleType::bit ? block.converted(SampleType::uint8) : block).dense();
    const std::size_t size = size_of(samples.type());
    const Places places(box);
    std::unordered_map<std::uint64_t, std::uint32_t> index_of;
    std::uint32_t index = 0;
    const auto add = [&](Index3 voxel) {
        std::uint64_t label = 0;
        std::memcpy(&label, &samples.bytes()[std::size_t(position_in(box, voxel)) * size], size);
        if (markers.labels.empty() || markers.labels[index] != label)
            index = index_of.try_emplace(label, std::uint32_t(markers.labels.size())).first->second;
        if (index == markers.labels.size()) markers.labels.push_back(label);
        add_to_runs(markers.runs, places.of(voxel), index);
    };
    for_each_row(box, [&](int y, int z) {
        for (int word = 0; word < marked.words(); ++word)
            for_each_bit(marked.bits(y, z)[word], [&](int bit) { add({box.min.x + word * word_bits + bit, y, z}); });
    });
    return markers;
}

Store<Markers> markers_of(const Volume& markers, const BrickPlan& plan) {
    return {plan.size(), [=](std::size_t piece) {
                const Box inside = plan[piece].box & markers.bounds();
                if (plan[piece].tile || inside.empty() || markers.uniform(inside) == 0) return Markers{};
                return markers_in(markers.read(inside).reframed(plan[piece].box));
            }};
}

/// Returns the markers or a mask at the indices of the height, since the floods know voxels only by those.
Volume at_indices_of(const Volume& height, const Volume& other) {
    if (other.lattice().map == height.lattice().map) return other;
    return on_lattice(other, height.lattice(), Interpolation::nearest);
}

} // namespace

Volume watershed(const Volume& height, const Volume& markers, const WatershedOptions& options) {
    const Volume own_labels = markers.kind() == Kind::sdf ? as_mask(markers) : markers;
    const Volume labels = at_indices_of(height, rebounded(own_labels, own_labels.bounds(), 0));
    std::optional<Volume> within;
    if (options.within) within = at_indices_of(height, as_mask(*options.within));
    Field depths = depth_field(height, within);
    const Store<Markers> starts = markers_of(labels, depths.plan());
    level_from_markers(depths, starts);
    Flood flood(depths, starts);
    if (flood.empty() && options.warn)
        options.warn(options.within ? R"(no marker lies on an on voxel of "within", so all labels are 0)"
                                    : "no marker lies within the bounds of the height, so all labels are 0");
    return std::move(flood).painted(labels.type() == SampleType::bit ? SampleType::uint8 : labels.type(),
                                    within.value_or(height));
}

} // namespace voxflow::plugins::distances::parts

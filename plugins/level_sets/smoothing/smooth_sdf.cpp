#include "level_sets/smoothing/smooth_sdf.hpp"

#include "level_sets/lattices.hpp"
#include "level_sets/surfaces/distances.hpp"

#include <voxflow/volume/leaves.hpp>
#include <voxflow/volume/masks.hpp>
#include <voxflow/volume/resample.hpp>

namespace voxflow::plugins::level_sets {
namespace {

/// An image is filtered as the middle of a prism. Returns how far that must reach to each side, for the rounding of its
/// ends to stay four standard deviations and the filter's stencils away.
int prism_voxels(const SmoothingOptions& options) {
    const int passes = options.steps * (options.method == SmoothingMethod::gaussian ? means_per_gaussian : 1);
    return 6 + int(4 * std::sqrt(passes * 2.0 / 3));
}

/// Returns the filtered level set on a lattice of cubic voxels, in world units.
Volume filtered_on(const Lattice& lattice, const Volume& sdf, SmoothingOptions options) {
    const double voxel = voxel_size_of(lattice);
    const int height = prism_voxels(options);
    if (options.within) options.within = extruded(on_lattice(*options.within, lattice), height);
    const Volume in_voxels = rescaled(on_lattice(sdf, lattice), 1 / voxel, band_voxels);
    const Volume result = filtered(extruded(in_voxels, height), options);
    return rescaled(rebounded(result, lattice.bounds, band_voxels), voxel, usual_band(lattice))
        .placed(lattice.map, lattice.space);
}

/// Returns a mask that is on within so many voxels along each axis of one that is on.
Block widened(Block mask, Index3 reach) {
    const Box box = mask.box();
    for (int axis = 0; axis < 3; ++axis) {
        Index3 step;
        step[axis] = 1;
        for (int count = 0; count < reach[axis]; ++count)
            mask = either(
                mask, either(mask.moved_to(box.min + step).reframed(box), mask.moved_to(box.min - step).reframed(box)));
    }
    return mask;
}

/// Is the recipe of a smoothed sdf in which all that lies outside a mask is as it was. OpenVDB does not filter there,
/// but it measures the whole band afresh after each pass, which wears edges down.
struct MaskedSmoothing {
    Volume smoothed, original, mask;
    /// The band spans this many voxels. Further from the mask, no distance can have changed.
    Index3 reach;

    static std::optional<double> common(std::optional<double> one, std::optional<double> other) {
        return one == other ? one : std::nullopt;
    }
    std::optional<double> uniform(const Box& box) const {
        const auto value = smoothed.uniform(box);
        return value ? common(value, original.uniform_value(box, EdgeRule::background)) : value;
    }

    Block chosen(const Block& after, const Block& before) const {
        const Box box = after.box();
        const Block around = mask.read(box.grown(reach));
        if (const auto value = around.uniform()) return *value != 0 ? after : before;
        const Block on = around.reframed(box), near = widened(around, reach).reframed(box);
        Block result(box, SampleType::float32);
        for_each_voxel(box, [&](Index3 voxel) {
            const int x = voxel.x - box.min.x;
            const float fresh = after.row<float>(voxel.y, voxel.z)[std::size_t(x)],
                        old = before.row<float>(voxel.y, voxel.z)[std::size_t(x)];
            const Block& allowed = (fresh < 0) == (old < 0) ? near : on;
            result.writable_row<float>(voxel.y, voxel.z)[std::size_t(x)] =
                bit_at(allowed.bits(voxel.y, voxel.z), x) ? fresh : old;
        });
        return result;
    }

    SparseBlock make(const Box& box) const {
        const SparseBlock after = smoothed.read_leaves(box), before = original.read_leaves(box);
        return sparse_block_of(box, SampleType::float32,
                               {[&](const Box& part) { return common(after.uniform(part), before.uniform(part)); },
                                [&](const Box& part) { return chosen(after.block(part), before.block(part)); }, reach});
    }
};

Volume only_within(const Volume& mask, const Volume& smoothed, const Volume& original) {
    const Lattice& lattice = smoothed.lattice();
    const Vec3 reach = lowest(voxels_along(lattice, smoothed.background()), to_vec3(lattice.bounds.size()));
    const auto recipe = std::make_shared<const MaskedSmoothing>(
        MaskedSmoothing{smoothed, original, on_lattice(mask, lattice), {int(reach.x), int(reach.y), int(reach.z)}});
    RecipeOptions options = smoothed.options();
    options.uniform = [recipe](const Box& box) { return recipe->uniform(box); };
    return Volume::leaf_recipe(
        lattice, Kind::sdf, SampleType::float32, [recipe](const Box& box) { return recipe->make(box); }, options);
}

} // namespace

WarnedVolume smooth_sdf(const Volume& sdf, const SmoothingOptions& options) {
    const Volume source = with_usual_band(sdf);
    if (options.steps == 0 || source.bounds().empty()) return {source};
    SmoothingOptions masked = options;
    if (options.within) masked.within = as_mask(*options.within);

    const Lattice cubic = cubic_lattice(source.lattice());
    const Volume field = filtered_on(cubic, source, masked);
    const auto surface = std::make_shared<const Surface>(field);
    const Volume smoothed = cubic.map == source.lattice().map
                                ? measured(field, surface, source.background())
                                : measured_on(on_lattice(field, source.lattice()), surface, source.background());
    WarnedVolume result{masked.within ? only_within(*masked.within, smoothed, source) : smoothed};
    if (surface->patches().empty() && value_range(source).min < 0)
        result.warning = "the solid has been smoothed away; take fewer steps, or resample it to smaller voxels first";
    return result;
}

} // namespace voxflow::plugins::level_sets

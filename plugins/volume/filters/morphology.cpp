#include "volume/filters/morphology.hpp"

#include "volume/filters/bit_string.hpp"
#include "volume/filters/stored_mask.hpp"

#include <voxflow/volume/bricks.hpp>
#include <voxflow/volume/leaves.hpp>
#include <voxflow/volume/masks.hpp>

namespace voxflow::plugins::volume {
namespace {

/// No brick is made with a wider halo than this. Steps that reach further are taken in stages.
constexpr int widest_halo = 32;

/// A stage is some steps that all dilate, or all erode.
struct Stage {
    bool erodes;
    Index3 steps;
};

/// Returns the dilation, the erosion or both that a mode stands for.
std::vector<Stage> stages_of(Morphology mode, Index3 steps) {
    const Stage first{mode == Morphology::erode || mode == Morphology::open, steps};
    if (mode == Morphology::dilate || mode == Morphology::erode) return {first};
    return {first, {!first.erodes, steps}};
}

/// Cuts stages into ones that reach no further than the widest halo.
std::vector<Stage> shortened(const std::vector<Stage>& stages) {
    std::vector<Stage> result;
    for (const Stage& stage : stages)
        for (Index3 left = stage.steps; left != Index3{}; left = left - result.back().steps)
            result.push_back({stage.erodes, lowest(left, Index3::all(widest_halo))});
    return result;
}

/// Takes the stages on a block that holds `box` and the halo of all their steps.
Block transformed(const Block& mask, const Box& box, std::span<const Stage> stages, int connectivity) {
    if (const auto value = mask.uniform()) return Block::filled(box, SampleType::bit, *value);
    BitString bits(mask, stages.front().steps);
    for (const Stage& stage : stages) {
        // Erosion is the dilation of the voxels that are off.
        if (stage.erodes) bits.invert();
        bits.dilate(stage.steps, connectivity);
        if (stage.erodes) bits.invert();
    }
    return bits.to_block(box);
}

/// Returns the shape of a stage's bricks, which are thick beside the halo. Those of a thin volume are longer instead.
Index3 stage_brick_shape(const Box& bounds) {
    constexpr Index3 usual{8 * widest_halo, 4 * widest_halo, 4 * widest_halo};
    constexpr std::int64_t enough_voxels = Box::of_size(usual).count() / 4;
    const Index3 size = highest(bounds.size(), {word_bits, 1, 1});
    Index3 shape = usual;
    while (lowest(shape, size) != size && Box::of_size(lowest(shape, size)).count() < enough_voxels) shape = shape * 2;
    return shape;
}

StoredMask after_stage(const StoredMask& before, const Stage& stage, const Box& bounds, int connectivity) {
    return {bounds, stage_brick_shape(bounds), [&](const Box& box) { return before.uniform(box.grown(stage.steps)); },
            [=](const Box& brick) {
                const Box on = before.on_within(brick.grown(stage.steps));
                if (on.empty()) return Block();
                const Box box = on.grown(stage.erodes ? Index3{} : stage.steps) & brick;
                if (box.empty()) return Block();
                return transformed(before.read(box.grown(stage.steps)), box, {&stage, 1}, connectivity);
            }};
}

/// Stores the mask after each stage, so that no halo is wider than one stage reaches and no voxel is made twice.
Volume in_stages(const Volume& mask, const std::vector<Stage>& stages, const MorphologyOptions& options) {
    StoredMask stored(
        mask.bounds(), mask.brick_shape(), [&](const Box& box) { return mask.uniform(box); },
        [mask](const Box& box) { return mask.read(box); });
    Box bounds = mask.bounds();
    for (const Stage& stage : stages) {
        // Only a closing has use for what lies beyond the bounds.
        if (options.mode == Morphology::close) bounds = bounds.grown(stage.erodes ? -stage.steps : stage.steps);
        stored = after_stage(stored, stage, bounds, options.connectivity);
    }
    RecipeOptions recipe{mask.brick_shape()};
    if (mask.sparse()) recipe.uniform = [stored](const Box& box) { return stored.uniform(box); };
    const BothRecipes recipes{std::bind_front(&StoredMask::read_leaves, stored),
                              std::bind_front(&StoredMask::read, stored)};
    const Volume result = mask.has_leaves()
                              ? Volume::leaf_recipe(mask.lattice(), Kind::mask, SampleType::bit, recipes, recipe)
                              : Volume::recipe(mask.lattice(), Kind::mask, SampleType::bit, recipes.plain, recipe);
    return result.with_unit(mask.unit());
}

} // namespace

Volume morphology(const Volume& mask, const MorphologyOptions& options) {
    Index3 steps = options.steps;
    for (int axis = 0; axis < 3; ++axis)
        if (mask.bounds().size()[axis] <= 1) steps[axis] = 0;
    const std::vector<Stage> stages = stages_of(options.mode, steps);
    const Index3 reach = steps * int(stages.size());
    if (std::max({reach.x, reach.y, reach.z}) > widest_halo)
        return in_stages(as_mask(mask), shortened(stages), options);
    return map_bricks({as_mask(mask)}, {.kind = Kind::mask, .halo = reach, .position_independent = true},
                      [stages, connectivity = options.connectivity](const Box& box, std::span<const Block> in) {
                          return transformed(in[0], box, stages, connectivity);
                      });
}

} // namespace voxflow::plugins::volume
